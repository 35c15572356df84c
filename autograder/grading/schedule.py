"""Runs the calls of a submission: side by side, or one at a time against a deadline.

Every visible call ends before the first concealed one starts. Otherwise it could time that, or
feel its load, and tell the student.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from autograder.grading.attempt import Attempt, Job
from autograder.installation import usable_cores
from autograder.limits import MB
from autograder.sandbox.host import Sandbox
from autograder.sandbox.protocol import Kind
from autograder.sandbox.watch import Allowance

_LARGE_CALL_BYTES = 500_000
_MOST_LANES = 4
_SHARED_MEMORY = 0.6  # of one call's limit, for all the calls that run side by side
_VISIBLE_TIME = 0.8  # of the time before a deadline, at most

Pending = Callable[[], list[Job]]


def run_calls(
    attempts: Sequence[Attempt], sandbox: Sandbox, parallel: bool, deadline: float
) -> None:
    """Make the calls that are still needed, by `deadline` (of time.monotonic)."""
    now = time.monotonic()
    for concealed, phase_ends in (
        (False, now + (deadline - now) * _VISIBLE_TIME),
        (True, deadline),
    ):
        # Problems whose outputs are the same, as a suite's are, need only one turn.
        waiting = {jobs[0].key: each for each in attempts if (jobs := each.pending(concealed))}
        if parallel and deadline == math.inf:
            _side_by_side(list(waiting.values()), concealed, sandbox)
        if not any(each.pending(True) for each in attempts):
            phase_ends = deadline
        _in_turn(list(waiting.values()), concealed, sandbox, phase_ends)


def _in_turn(waiting: list[Attempt], concealed: bool, sandbox: Sandbox, deadline: float) -> None:
    """No problem can use up another's share of the time before the deadline."""
    while waiting:
        unfinished = []
        for turn, attempt in enumerate(waiting):
            now = time.monotonic()
            allowance = Allowance(deadline=now + (deadline - now) / (len(waiting) - turn))
            if not _run(attempt, partial(attempt.pending, concealed), sandbox, allowance):
                unfinished.append(attempt)
        if len(unfinished) == len(waiting):  # none has left time over for the others
            return
        waiting = unfinished


def _side_by_side(attempts: list[Attempt], concealed: bool, sandbox: Sandbox) -> None:
    """A call that needs much memory is left for later, when it has the machine to itself."""
    groups = [(attempt, group) for attempt in attempts for group in _groups(attempt, concealed)]
    groups.sort(key=lambda each: -sum(len(job.call.arguments) for job in each[1]()))
    lanes = min(usable_cores(), _MOST_LANES, len(groups))
    if lanes < 2:
        return
    allowance = Allowance(memory_bytes=attempts[0].limits.memory_mb * MB * _SHARED_MEMORY / lanes)
    pool = ThreadPoolExecutor(lanes)
    try:
        for running in [pool.submit(_run, *group, sandbox, allowance) for group in groups]:
            running.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _groups(attempt: Attempt, concealed: bool) -> Iterator[Pending]:
    """The small calls together, and each function's large ones apart, to spread them over cores."""

    def group_of(job: Job) -> str:
        return job.call.function if len(job.call.arguments) > _LARGE_CALL_BYTES else ""

    def pending_in(group: str) -> list[Job]:
        return [job for job in attempt.pending(concealed) if group_of(job) == group]

    for group in dict.fromkeys(map(group_of, attempt.pending(concealed))):
        yield partial(pending_in, group)


def _run(attempt: Attempt, pending: Pending, sandbox: Sandbox, allowance: Allowance) -> bool:
    """False if the allowance ran out first."""
    while jobs := pending():
        if time.monotonic() >= allowance.deadline:
            return False
        if not _run_one_process(attempt, jobs, sandbox, allowance):
            return False
    return True


def _run_one_process(
    attempt: Attempt, jobs: list[Job], sandbox: Sandbox, allowance: Allowance
) -> bool:
    """Its values leave memory before the next one starts."""
    outputs = attempt.program.run([job.invocation for job in jobs], sandbox, allowance)
    for job, output in zip(jobs, outputs, strict=False):
        attempt.outputs.add(job.key, output)
    return not outputs[-1].failed_by(Kind.UNFINISHED)
