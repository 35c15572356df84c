"""Sets up Otter-Grader and gradescope-utils to make our calls, and runs them."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from autograder import wire
from autograder.grading.problem import Problem

RUN_TESTS = """\
import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.append(sys.argv[1])
with open(sys.argv[2], "w") as results:
    JSONTestRunner(results).run(unittest.defaultTestLoader.discover("tests"))
"""
UNITTEST_HEAD = """\
import unittest
from gradescope_utils.autograder_utils.decorators import weight
{imports}

class Tests(unittest.TestCase):
"""
_OTTER_TEST = """\
from otter.test_files import test_case
OK_FORMAT = False
name = "{name}"

@test_case(points=1)
def test():
    import os, sys
    sys.path[:0] = [os.getcwd(), os.path.abspath("work"), os.path.abspath("helpers")]
    import ta
    ta.{call}
"""


def write_helpers(folder: Path, problems: Sequence[Problem], plots: bool = True) -> dict[str, str]:
    """The TA's module, with our calls and the reference's outputs. Returns each test's code."""
    folder.mkdir(parents=True)
    root = problems[0].bundle.root
    stored: dict[tuple[str, str], list[tuple[bytes, object]]] = {}
    tests = {}
    for problem in problems:
        code = problem.code
        for call in (call for case in problem.cases for call in case.calls.values()):
            _, args = wire.loads(bytearray(call.arguments), trusted=True, resolve=code.load)
            with code.running():
                function = code.load(f"reference.{problem.name}", call.function)
                entry = pickle.dumps(args), function(*args)
            stored.setdefault((problem.name, call.function), []).append(entry)
            tests[call.function] = f"check({problem.name!r}, {call.function!r})"
        if plots:
            tests[f"{problem.name}_plots"] = f"plot({problem.name!r})"
    if ("adaboost", "adaboost") in stored:
        assert (
            pickle.loads(stored["adaboost", "adaboost"][0][0])[2] == 50
        )  # the one that is plotted
    (folder / "calls.pickle").write_bytes(pickle.dumps(stored))
    shutil.copy(Path(__file__).with_name("peer") / "ta.py", folder)
    for module in ("toolbox.py", "qp_solver.py"):
        shutil.copy(root / "student_template" / module, folder)
    return tests


class GradescopeUtils:
    """One process for each submission, running JSONTestRunner on the suite in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "run_tests.py").write_text(RUN_TESTS)

    @classmethod
    def for_problems(
        cls, folder: Path, problems: Sequence[Problem], plots: bool = True
    ) -> "GradescopeUtils":
        tests = write_helpers(folder, problems, plots)
        methods = (
            f"    @weight(1)\n    def test_{name}(self):\n        ta.{call}\n"
            for name, call in tests.items()
        )
        (folder / "tests").mkdir()
        (folder / "tests" / "test_all.py").write_text(
            UNITTEST_HEAD.format(imports="import ta") + "".join(methods)
        )
        return cls(folder)

    def grade(self, submission: Path) -> float:
        with tempfile.NamedTemporaryFile() as results:
            command = [sys.executable, "run_tests.py", str(submission), results.name]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
            return float(json.load(results)["score"])


class Otter:
    def __init__(
        self, program: Path, folder: Path, problems: Sequence[Problem], plots: bool = True
    ) -> None:
        self.program, self.folder = program, folder
        (folder / "tests").mkdir(parents=True)
        for name, call in write_helpers(folder / "helpers", problems, plots).items():
            (folder / "tests" / f"{name}.py").write_text(_OTTER_TEST.format(name=name, call=call))
        self.run("generate", "helpers")

    def run(self, *arguments: str | Path) -> str:
        path = f"{self.program.parent}{os.pathsep}{os.environ['PATH']}"
        command = [self.program, *arguments]
        env = os.environ | {"PATH": path}
        return subprocess.check_output(
            command, cwd=self.folder, env=env, text=True, stderr=subprocess.DEVNULL
        )

    def grade(self, submission: Path) -> float:
        with tempfile.TemporaryDirectory() as output:
            with zipfile.ZipFile(upload := Path(output, "upload.zip"), "w") as archive:
                archive.writestr("main.py", "pass")  # Otter takes one script
                for path in submission.glob("*.py"):
                    archive.write(path, f"work/{path.name}")
            self.run("run", upload, "-a", "autograder.zip", "-o", output, "--no-logo")
            tests = json.loads(Path(output, "results.json").read_text())["tests"]
        return float(sum(test.get("score", 0) for test in tests))
