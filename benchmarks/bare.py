"""The calls and plots alone: in warm processes, with no sandbox, no checks and no reports."""

import contextlib
import io
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from autograder import wire
from autograder.api import Bundle, Grader
from autograder.limits import MB
from autograder.sandbox.guest.results import plain_result
from autograder.sandbox.protocol import Fault, Kind, Output

_grader: list[Grader] = []  # for the forked workers


def seconds_alone(bundle: Bundle, students: list[Path], jobs: int) -> float:
    import cvxpy  # noqa: F401

    _grader[:] = [Grader(bundle)]
    _work(bundle.root / "reference")
    with ProcessPoolExecutor(jobs, get_context("fork")) as pool:
        started = time.perf_counter()
        list(pool.map(_work, students))
        return time.perf_counter() - started


def _work(student: Path) -> None:
    [grader] = _grader
    for name, attempt in grader.read(student).attempts.items():
        judge = grader.judges[name]
        course_code, namespace = judge.problem.code, {"__name__": __name__}
        with course_code.running():
            exec((student / f"{name}.py").read_text(), namespace)
            for job in attempt.jobs():
                arguments = bytearray(job.call.arguments)
                _, args = wire.loads(arguments, trusted=True, resolve=course_code.load)
                try:
                    with contextlib.redirect_stdout(io.StringIO()):
                        value = namespace[job.call.function](*args)
                    output = Output(wire.dumps(plain_result(value, job.call.fields, 4 * MB)))
                except Exception:
                    output = Output(fault=Fault(Kind.EXCEPTION))
                attempt.outputs.add(job.key, output)
        judge.draw(attempt)
