"""A gradescope-utils suite as a course: each test file is a problem. Its code is only read here."""

import ast
import re
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import PurePosixPath
from typing import Any

from autograder.course.settings import SUITE, Assignment, Course, ProblemSettings
from autograder.errors import StaffError
from autograder.files import Files

MAX_BYTES = 200 * 2**20


class Suite:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        # The points of each test file, as far as they can be read without running it.
        self.points: dict[str, float] = {}
        for path in map(PurePosixPath, self.files):
            if path.parts[0] == "tests" and fnmatch(path.name, "test*.py"):
                weights = self._calls(str(path), "weight", "partial_credit")
                found = sum(_literal(each, 0) for call in weights for each in call.args[:1])
                self.points[path.name] = self.points.get(path.name, 0) + found
        if not self.points:
            raise StaffError("the folder is not a gradescope-utils suite: it has no tests/test*.py")
        runners = self._calls("run_tests.py", "JSONTestRunner")
        self.runner_options = {
            k.arg: _literal(k.value, True) for call in runners for k in call.keywords
        }
        script = self.files.get("run_autograder", b"").decode(errors="replace")
        self._copied = re.findall(r"submission/([^\s\"';]+)", script) or ["*"]

    def as_course(self) -> Course:
        problems = {
            name.removesuffix(".py"): ProblemSettings(points, runtime=SUITE)
            for name, points in self.points.items()
        }
        notes = ("The suite's post_processor was not run.",)
        return Course(
            name="Tests",
            problems=problems,
            assignments={SUITE: Assignment(SUITE, "Tests", list(problems))},
            default_assignment=SUITE,
            notes=notes if self.runner_options.get("post_processor") else (),
        )

    def unwrapped(self, uploaded: Files) -> Files:
        """Without any folder that all files lie in, unless the tests know it by name."""
        while len(tops := {name.partition("/")[0] for name in uploaded}) == 1:
            [top] = tops
            name = re.escape(top.encode(errors="replace"))
            known = re.compile(rb"(?:import|from) +%s\b|[\"']%s/" % (name, name))
            if top in uploaded or any(map(known.search, self.files.values())):
                break
            uploaded = {name.partition("/")[2]: data for name, data in uploaded.items()}
        return uploaded

    def merged_with(self, uploaded: Files) -> Files:
        """The folder that the tests run in.

        Where names clash, the student's file wins if the suite's run_autograder would copy it. A
        file that it copies by name is the student's to give, so the suite's own never stands in.
        """
        own = {name: data for name, data in self.files.items() if name not in self._copied}
        return own | {
            name: data
            for name, data in uploaded.items()
            if not name.startswith("tests/")
            and (name not in own or any(fnmatch(name, f"{p.rstrip('./')}*") for p in self._copied))
        }

    def _calls(self, name: str, *functions: str) -> list[ast.Call]:
        try:
            nodes = ast.walk(ast.parse(self.files.get(name, b"")))
        except SyntaxError as error:
            raise StaffError(f"{name}, line {error.lineno}: {error.msg}") from error
        calls = (node for node in nodes if isinstance(node, ast.Call))
        return [call for call in calls if ast.unparse(call.func).split(".")[-1] in functions]


def _literal(node: ast.expr, otherwise: Any) -> Any:
    return node.value if isinstance(node, ast.Constant) else otherwise
