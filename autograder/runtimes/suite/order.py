"""What the sandbox is asked to do with a suite."""

from dataclasses import dataclass

from autograder.sandbox.protocol import Order

_MOST_TESTS = 10_000


@dataclass(frozen=True)
class Tests(Order):
    """Each import of a test file, and then each test, is a step."""

    guest = "autograder.runtimes.suite.guest"

    source: dict[str, bytes]  # the suite's files with the student's
    uploaded: dict[str, bytes]
    test_files: list[str]
    done: list[str]  # tests to leave out, as "file:index"
    failure_prefix: str

    @property
    def most_steps(self) -> int:
        return _MOST_TESTS
