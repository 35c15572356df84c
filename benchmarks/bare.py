"""The calls and plots alone: in warm processes, with no sandbox, no checks and no reports."""

import contextlib
import io
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from autograder import wire
from autograder.course import modules
from autograder.grading.grader import Grader
from autograder.grading.pictures import draw_pictures
from autograder.grading.pipeline import Grading
from autograder.sandbox.guest.results import plain_result
from autograder.sandbox.protocol import MB, Fault, Kind, Outcome
from autograder.upload.unpack import unpack

_grader: list[Grader] = []  # for the forked workers


def seconds_alone(grader: Grader, students: list[Path], jobs: int) -> float:
    import cvxpy  # noqa: F401

    _grader[:] = [grader]
    _work(grader.course.root / "reference")
    with ProcessPoolExecutor(jobs, get_context("fork")) as pool:
        started = time.perf_counter()
        list(pool.map(_work, students))
        return time.perf_counter() - started


def _work(student: Path) -> None:
    grading = _grader[0].grading(partial(unpack, student), {})
    assert isinstance(grading, Grading)
    look_up = partial(modules.load, grading.course.root)
    for attempt in grading.attempts.values():
        code: dict = {"__name__": __name__}
        exec(attempt.program.main.text, code)
        for job in attempt.jobs:
            _, args = wire.loads(bytearray(job.call.arguments), trusted=True, resolve=look_up)
            try:
                with contextlib.redirect_stdout(io.StringIO()):
                    outcome = Outcome(
                        plain_result(code[job.call.function](*args), job.call.fields, 4 * MB)
                    )
            except Exception:
                outcome = Outcome(fault=Fault(Kind.EXCEPTION))
            grading.outcomes[job.key] = outcome
        draw_pictures(attempt, grading.outcomes)
