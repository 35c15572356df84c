"""Runs the calls of a submission: side by side, or one at a time against a deadline."""

import math
import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from autograder.grading.attempt import Attempt, Job, Outcomes
from autograder.sandbox.host import Sandbox

LARGE_CALL_BYTES = 500_000


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_turn(
    attempts: Sequence[Attempt], sandbox: Sandbox, outcomes: Outcomes, deadline: float
) -> None:
    """No problem can use up another's share of the time before the deadline."""
    waiting = list(attempts)
    while waiting:
        unfinished = []
        for turn, attempt in enumerate(waiting):
            now = time.monotonic()
            share_ends = now + (deadline - now) / (len(waiting) - turn)
            if not _run(attempt, attempt.jobs, sandbox, outcomes, share_ends):
                unfinished.append(attempt)
        if len(unfinished) == len(waiting):  # none has left time over for the others
            return
        waiting = unfinished


def side_by_side(attempts: Sequence[Attempt], sandbox: Sandbox, outcomes: Outcomes) -> None:
    pool = ThreadPoolExecutor(min(usable_cores(), 8))
    try:
        # No concealed call runs beside a visible one, which it could signal by load or timing.
        for concealed in (False, True):
            shares = [share for attempt in attempts for share in _shares(attempt, concealed)]
            shares.sort(key=lambda share: -sum(len(job.call.arguments) for job in share[1]))
            list(pool.map(lambda share: _run(share[0], share[1], sandbox, outcomes), shares))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _shares(attempt: Attempt, concealed: bool) -> Iterator[tuple[Attempt, list[Job]]]:
    """The small calls together, and each function's large ones apart, to spread them over cores."""
    shares: dict[str, list[Job]] = {}
    for job in attempt.jobs:
        if job.concealed == concealed:
            large = len(job.call.arguments) > LARGE_CALL_BYTES
            shares.setdefault(job.call.function if large else "", []).append(job)
    return ((attempt, jobs) for jobs in shares.values())


def _run(
    attempt: Attempt,
    jobs: list[Job],
    sandbox: Sandbox,
    outcomes: Outcomes,
    deadline: float = math.inf,
) -> bool:
    """Make those calls that are still needed. False if the deadline came first."""
    while pending := attempt.pending(jobs, outcomes):
        if (seconds := deadline - time.monotonic()) <= 0:
            return False
        alike = [job for job in pending if job.concealed == pending[0].concealed]
        ended = sandbox.run(attempt.request(alike), attempt.libraries, seconds)
        outcomes.update(zip((job.key for job in alike), ended, strict=False))
    return True
