"""A grade, with all that the reports say about it. Where the grader failed, there is no score."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from autograder.course.settings import WrittenPart
from autograder.errors import StaffError
from autograder.kit import Figure

GRADER_FAILED = "The grader itself failed"
OUT_OF_TIME = "The grading time ran out"

T = TypeVar("T")


@dataclass(frozen=True)
class Excerpt:
    """Some of the student's own lines."""

    place: str
    marked: int  # the line that `place` names
    lines: dict[int, str]


@dataclass(frozen=True)
class Flaw:
    """What in the student's code makes a check fail."""

    key: str  # the same for checks that one change would mend
    summary: str  # in one line
    where: str = ""  # unless the summary and the findings say
    excerpts: list[Excerpt] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)  # student text whose backticks are not ours
    in_values: bool = False  # the code gave a result of the right form
    can_run: bool = False  # there is code to follow in a debugger
    costs_all: bool = False  # of the problem's points, whatever the inputs

    def to_data(self) -> dict[str, Any]:
        return vars(self) | {"excerpts": [vars(excerpt) for excerpt in self.excerpts]}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Flaw":
        return replace(cls(**data), excerpts=[Excerpt(**each) for each in data["excerpts"]])


@dataclass(frozen=True)
class CheckResult:
    """A check passes, fails, or could not be run."""

    id: str
    title: str
    concealed: bool
    score: float  # a concealed one is negative if it takes back visible points
    max_score: float
    passed: bool
    findings: list[str] = field(default_factory=list)  # what was measured and what was expected
    advice: str = ""  # the named mistake, or else what to look at
    mistake: str | None = None
    not_run: str = ""  # why the grader could not finish it; `score` is then only what is certain
    failed_on: list[int] = field(default_factory=list)  # indices into the check's cases
    gradescope: dict[str, Any] = field(default_factory=dict)  # fields that a suite's test sets
    flaw: Flaw | None = None
    rulings: list[str] = field(default_factory=list)  # the findings that say why points are denied

    @property
    def concealed_id(self) -> str:
        """Of the same check on concealed inputs."""
        return f"{self.id}.concealed"

    def with_ruling(self, ruling: str) -> "CheckResult":
        return replace(self, findings=[*self.findings, ruling], rulings=[*self.rulings, ruling])

    def to_data(self) -> dict[str, Any]:
        return vars(self) | {"flaw": self.flaw and self.flaw.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "CheckResult":
        flaw = data.get("flaw")
        return replace(cls(**data), flaw=flaw and Flaw.from_data(flaw))


@dataclass(frozen=True)
class Picture:
    caption: str
    png: bytes


@dataclass(frozen=True)
class ProblemResult:
    """Apart from its concealed checks, nothing here comes from a concealed call."""

    name: str
    title: str
    checks: list[CheckResult]
    data: str = ""
    notes: list[str] = field(default_factory=list)
    printed: str = ""
    figures: dict[str, list[Figure]] = field(default_factory=dict)  # by the case's title
    pictures: list[Picture] = field(default_factory=list)
    unattempted: str = ""  # why no code was found for it
    leaderboard: list[dict[str, Any]] = field(default_factory=list)
    unchecked_points: float = 0  # of the concealed checks, where those are left out of `checks`
    blind_points: float = 0  # of the concealed checks that have no visible side

    @property
    def failure(self) -> str:
        """Why the grader could not score it, if it could not."""
        return next((check.not_run for check in self.checks if check.not_run), "")

    @property
    def earned(self) -> float:
        """What the checks that did run add up to."""
        return total(check.score for check in self.checks)

    @property
    def score(self) -> float | None:
        return None if self.failure else self.earned

    @property
    def max_score(self) -> float:
        return total(check.max_score for check in self.checks)

    @property
    def full_points(self) -> float:
        return total([self.max_score, self.unchecked_points])

    def visible(self) -> "ProblemResult":
        """As the self-check would have it."""
        checks = [check for check in self.checks if not check.concealed]
        unchecked = total([self.full_points, *(-check.max_score for check in checks)])
        return replace(self, checks=checks, unchecked_points=unchecked)

    def to_data(self) -> dict[str, Any]:
        return vars(self) | {
            "checks": [check.to_data() for check in self.checks],
            "pictures": [vars(picture) for picture in self.pictures],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "ProblemResult":
        figures = {title: [Figure(*row) for row in rows] for title, rows in data["figures"].items()}
        checks = [CheckResult.from_data(check) for check in data["checks"]]
        pictures = [Picture(**picture) for picture in data["pictures"]]
        return replace(cls(**data), figures=figures, checks=checks, pictures=pictures)


@dataclass(frozen=True)
class Result:
    title: str
    problems: list[ProblemResult]
    written: list[WrittenPart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    credit: float = 1  # the share of the score that the late policy leaves
    refusal: str = ""  # why the upload as a whole could not be read
    override: float | None = None  # a final score set by staff

    def problem(self, name: str) -> ProblemResult:
        return _chosen("problem", name, {problem.name: problem for problem in self.problems})

    def check(self, id: str) -> CheckResult:
        return _chosen("check", id, {check.id: check for check in self.checks})

    @property
    def checks(self) -> list[CheckResult]:
        return [check for problem in self.problems for check in problem.checks]

    @property
    def mistakes(self) -> set[str]:
        return {check.mistake for check in self.checks if check.mistake}

    @property
    def failure(self) -> str:
        """Why the grader could not score it, if it could not."""
        return next((problem.failure for problem in self.problems if problem.failure), "")

    @property
    def earned(self) -> float:
        """What the checks that did run add up to, before the late policy."""
        return total(problem.earned for problem in self.problems)

    @property
    def penalty(self) -> float:
        return round(self.earned * (1 - self.credit), 4)

    @property
    def provisional_score(self) -> float:
        """For Gradescope, which takes nothing but a number. It is the score, if there is one."""
        return total([self.earned, -self.penalty]) if self.override is None else self.override

    @property
    def score(self) -> float | None:
        return None if self.failure and self.override is None else self.provisional_score

    @property
    def max_score(self) -> float:
        return total(problem.max_score for problem in self.problems)

    def visible(self) -> "Result":
        """Without any concealed check, and so safe to tell before grades are published."""
        return replace(self, problems=[each.visible() for each in self.problems], override=None)


def total(points: Iterable[float]) -> float:
    return round(sum(points), 4) + 0  # never -0.0


def _chosen(kind: str, name: str, among: dict[str, T]) -> T:
    if name not in among:
        raise StaffError(f"no {kind} {name!r}; choose from {', '.join(among)}")
    return among[name]
