"""The runtimes that there are."""

from collections.abc import Callable

from autograder.bundle.bundle import Bundle
from autograder.course.settings import PYTHON, SUITE
from autograder.runtimes.python.runtime import PythonRuntime
from autograder.runtimes.seam import Runtime
from autograder.runtimes.suite.runtime import SuiteRuntime

_RUNTIMES: dict[str, Callable[[Bundle], Runtime]] = {PYTHON: PythonRuntime, SUITE: SuiteRuntime}


def runtimes_for(bundle: Bundle) -> dict[Runtime, list[str]]:
    """Each runtime that the assignment uses, with its problems."""
    problems: dict[str, list[str]] = {}
    for problem in bundle.assignment.problems:
        problems.setdefault(bundle.course.problems[problem].runtime, []).append(problem)
    return {_RUNTIMES[name](bundle): own for name, own in problems.items()}
