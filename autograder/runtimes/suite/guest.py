"""The steps of a gradescope-utils suite: import each test file, then run each test.

They share one process and its state, as under JSONTestRunner, whose own code scores them.
"""

import contextlib
import os
import sys
import unittest
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils import files
from gradescope_utils.autograder_utils.json_test_runner import JSONTestResult

from autograder import wire
from autograder.limits import MB
from autograder.runtimes.suite.order import Tests
from autograder.sandbox.guest.results import plain_result
from autograder.sandbox.guest.steps import Steps
from autograder.sandbox.protocol import STUDENT_PREFIX, Output

Test = Any  # a TestCase, or what unittest puts in its place when a fixture fails
OUTPUT_CHARACTERS = 20_000


def run(order: Tests, steps: Steps) -> None:
    result = _Result(order.failure_prefix)
    tests: list[tuple[str, Test]] = []

    def load(name: str) -> Output:
        found = list(_flat(unittest.TestLoader().discover("tests", name)))
        tests.extend((f"{name}:{index}", test) for index, test in enumerate(found))
        return _plain([result.blank(test) for test in found])

    _lay_out(order)
    for name in order.test_files:
        steps.take(partial(load, name))
    for key, test in tests:
        if key not in order.done:
            steps.take(partial(result.run, test))
            if not steps.have_room():
                return


def _lay_out(order: Tests) -> None:
    """The scratch folder stands in for /autograder."""
    source, uploaded = Path(STUDENT_PREFIX).absolute(), Path("uploaded").absolute()
    for folder, contents in ((source, order.source), (uploaded, order.uploaded)):
        folder.mkdir()
        for name, data in contents.items():
            if name.endswith(".py"):
                data = data.replace(b"/autograder/submission", bytes(uploaded))
                data = data.replace(b"/autograder/source", bytes(source))
            # An uploaded file may be named like a folder.
            with contextlib.suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
    files.SUBMISSION_BASE = str(uploaded)
    files.check_submitted_files.__defaults__ = (str(uploaded),)
    os.chdir(source)
    sys.path.insert(0, str(source))


def _flat(suite: Any) -> Iterator[Test]:
    for member in suite:
        yield from _flat(member) if isinstance(member, unittest.TestSuite) else [member]


def _plain(value: Any) -> Output:
    return Output(wire.dumps(plain_result(value, (), 4 * MB)))


class _Result(JSONTestResult):
    """Also gives an entry to the tests that JSONTestRunner loses."""

    def __init__(self, failure_prefix: str) -> None:
        super().__init__(sys.stdout, True, 1, [], [], failure_prefix)
        self.buffer = True
        self._testRunEntered = True  # so that a class's fixtures last from one step to the next
        self._fixture_error: object = None

    def blank(self, test: Test) -> dict[str, Any]:
        """The entry that the test gets if it never ends."""
        self.buffer = False
        entry = self.buildResult(test, (None, "", None))
        self.buffer = True
        is_leaderboard = bool(self.getLeaderboardData(test)[0])
        return dict(entry, id=test.id(), output="", leaderboard=is_leaderboard)

    def run(self, test: Test) -> Output:
        self.results.clear()
        self.leaderboard.clear()
        ran_before = self.testsRun
        unittest.TestSuite([test]).run(self)
        if self.testsRun == ran_before and self._fixture_error:
            self.results.append(
                self.blank(test) | {"output": f"Set-up failed: {self._fixture_error}"}
            )
        entries = [
            e | {"output": e.get("output", "")[-OUTPUT_CHARACTERS:]} for e in self.results[:1]
        ]
        return _plain({"entries": entries, "leaderboard": self.leaderboard})

    def addSubTest(self, test: Test, subtest: Test, err: Any) -> None:
        if err:
            self.processResult(test, err)

    def processResult(self, test: Test, err: Any = None) -> None:
        if isinstance(test, unittest.TestCase):
            super().processResult(test, err)
        else:
            self._fixture_error = err[1]
