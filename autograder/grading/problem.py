"""A problem with a rubric: its cases, and the lines of the report that they make."""

import math
from dataclasses import dataclass
from functools import cached_property

from autograder.bundle.bundle import Bundle
from autograder.bundle.cases import Cases
from autograder.bundle.code import CourseCode
from autograder.bundle.imports import with_imports
from autograder.errors import StaffError
from autograder.files import digest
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
    def __init__(
        self, bundle: Bundle, code: CourseCode, name: str, visible_only: bool = False
    ) -> None:
        self.bundle, self.code, self.name = bundle, code, name
        self.points = bundle.course.problems[name].points
        self._visible_only = visible_only
        try:
            stored = Cases.loads(bundle.cases[name])
        except ValueError as error:
            raise StaffError(f"the inputs of {name} are damaged; unpack them again") from error
        self.cases = stored.visible().cases if visible_only else stored.cases
        self.generated = stored.generated
        calls = (call for case in self.cases for call in case.calls.values())
        self.functions = list(dict.fromkeys(call.function for call in calls))

    @cached_property
    def rubric(self) -> Rubric:
        """Loaded late, since its libraries take time and memory that the calls can do without."""
        rubric: Rubric = self.code.load(f"checks.{self.name}", "rubric")
        return rubric

    @cached_property
    def items(self) -> list[Item]:
        with self.code.running():
            items = self._items()
        for item in items:
            if not item.cases and not (item.concealed and self._visible_only):
                raise self._without_cases(item)
        return [item for item in items if item.cases]

    @property
    def concealed_points(self) -> float:
        return round(self.points - sum(i.points for i in self.items if not i.concealed), 2)

    @cached_property
    def pictures(self) -> list[Reader]:
        module = f"checks.pictures.{self.name}"
        gallery: Gallery | None = self.code.load(module, "gallery", optional=True)
        return gallery.pictures if gallery else []

    @cached_property
    def drawing_digest(self) -> str:
        """Pictures are slow to draw and carry no points, so other code's changes leave them be."""
        bundle = self.bundle
        paths = with_imports(bundle, [f"checks.pictures.{self.name}"]).values()
        code = (bundle.files[path] for path in paths)
        return digest(bundle.installation, bundle.cases_digest(self.name), *code)

    @property
    def data_used(self) -> str:
        own = [name for name, generated in self.generated.items() if not generated]
        made = [name for name, generated in self.generated.items() if generated]
        parts = [f"the course's own {' and '.join(own)}"] if own else []
        if made:
            absent = " (not in the data folder)" if self.bundle.data_folder else ""
            parts.append(f"generated data in place of {' and '.join(made)}{absent}")
        return "; ".join(parts) or "generated"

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

    def _without_cases(self, item: Item) -> StaffError:
        function = item.check.function
        labels = sorted({label for case in self.cases for label in case.calls})
        return StaffError(
            f"checks/{self.name}.py, line {function.__code__.co_firstlineno}: "
            f"`{function.__name__}` reads {', '.join(item.check.labels)}, and applies to no "
            f"{'concealed' if item.concealed else 'visible'} case "
            f"(the cases' calls are {', '.join(labels) or 'none'})"
        )


def load_problems(bundle: Bundle, visible_only: bool = False) -> list[Problem]:
    code = CourseCode(bundle)
    return [Problem(bundle, code, name, visible_only) for name in bundle.assignment.problems]
