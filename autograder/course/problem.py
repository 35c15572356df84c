"""A problem, put together from the files of its name."""

import marshal
import math
from dataclasses import dataclass
from functools import cached_property

from autograder.course import modules
from autograder.course.case_store import load_cases
from autograder.course.config import Course
from autograder.errors import StaffError, course_code
from autograder.kit import Case, Gallery, Rubric
from autograder.kit.rubric import Check, Reader


@dataclass(frozen=True)
class Item:
    """A line of the report: one check, on the visible cases or on the concealed ones."""

    id: str
    check: Check
    concealed: bool
    cases: list[Case]
    points: float


class Problem:
    def __init__(self, course: Course, name: str, visible_only: bool = False) -> None:
        self.course, self.name = course, name
        self.points = course.problems[name].points
        self.rubric: Rubric = modules.load(course.root, f"checks.{name}", "rubric")
        stored = load_cases(course, name)
        self.cases = [case for case in stored.cases if not (visible_only and case.concealed)]
        self.generated = stored.generated
        calls = (call for case in self.cases for call in case.calls.values())
        self.functions = list(dict.fromkeys(call.function for call in calls))
        with course_code(course.root):
            items = self._items()
        self.concealed_points = round(sum(item.points for item in items if item.concealed), 2)
        self.items = [item for item in items if item.cases]
        for item in items:
            if not item.cases and not (item.concealed and visible_only):
                raise self._slip(item.check, f"no {'concealed' if item.concealed else 'visible'}")

    @cached_property
    def provided_sources(self) -> dict[str, str]:
        """The course's modules that the sandbox gets for this problem, by import name."""
        paths = {
            name: self.course.template(name) for name in self.course.problems[self.name].provides
        }
        for name, path in paths.items():
            if not path.is_file():
                raise StaffError(
                    f"course.toml: problems.{self.name}.provides: no {name}.py in student_template"
                )
        driver = f"drivers.{self.name}"
        if (path := modules.path_of(self.course.root, driver)).is_file():
            paths[driver] = path
        return {name: path.read_text("utf-8-sig") for name, path in paths.items()}

    @cached_property
    def provided(self) -> dict[str, bytes]:
        try:
            return {
                name: marshal.dumps(compile(source, f"{name}.py", "exec"))
                for name, source in self.provided_sources.items()
            }
        except SyntaxError as error:
            raise StaffError(f"{error.filename}, line {error.lineno}: {error.msg}") from error

    @cached_property
    def reference(self) -> str:
        return self.course.reference(self.name)

    @cached_property
    def stub(self) -> str:
        path = self.course.template(self.name)
        return path.read_text("utf-8-sig") if path.is_file() else ""

    @cached_property
    def pictures(self) -> list[Reader]:
        module = f"checks.pictures.{self.name}"
        gallery: Gallery | None = modules.load(self.course.root, module, "gallery", optional=True)
        return gallery.pictures if gallery else []

    def _items(self) -> list[Item]:
        """The rubric's points, scaled to the problem's and rounded so that they still add up."""
        share = self.rubric.concealed_share
        shares: dict[str, dict[bool, float]] = {
            "both": {False: 1 - share, True: share},
            "visible": {False: 1},
            "concealed": {True: 1},
        }
        parts = [
            (check, concealed, check.points * part)
            for check in self.rubric.checks
            for concealed, part in shares[check.inputs].items()
            if part
        ]
        total = math.fsum(weight for _, _, weight in parts)
        if not total:
            raise StaffError(f"checks/{self.name}.py: the rubric has no check that carries points")
        items, exact, given = [], 0.0, 0.0
        for check, concealed, weight in parts:
            exact += self.points * weight / total
            points = round(exact - given, 2) if weight else 0
            given += points
            cases = [c for c in self.cases if c.concealed == concealed and check.applies_to(c)]
            suffix = ".concealed" if concealed and check.inputs == "both" else ""
            name = f"{self.name}.{check.function.__name__}{suffix}"
            items.append(Item(name, check, concealed, cases, points))
        return items

    def _slip(self, check: Check, lacking: str) -> StaffError:
        line = check.function.__code__.co_firstlineno
        labels = sorted({label for case in self.cases for label in case.calls})
        return StaffError(
            f"checks/{self.name}.py, line {line}: `{check.function.__name__}` reads "
            f"{', '.join(check.labels)}, and applies to {lacking} case "
            f"(the cases' calls are {', '.join(labels) or 'none'})"
        )


def load_problems(course: Course, visible_only: bool = False) -> list[Problem]:
    return [Problem(course, name, visible_only) for name in course.assignment.problems]
