"""A grade, with all that the reports say about it."""

from dataclasses import dataclass, field
from typing import Any

from autograder.course.config import WrittenPart
from autograder.kit import Figure


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: str
    concealed: bool
    score: float
    max_score: float
    passed: bool
    findings: list[str] = field(default_factory=list)  # what was measured and what was expected
    advice: str = ""  # the named mistake, or else what to look at
    mistake: str | None = None
    grader_fault: bool = False
    failed_on: list[int] = field(default_factory=list)  # indices into the check's cases
    gradescope: dict[str, Any] = field(default_factory=dict)  # fields that a suite's test sets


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

    @property
    def score(self) -> float:
        return total([check.score for check in self.checks])

    @property
    def max_score(self) -> float:
        return total([check.max_score for check in self.checks])


@dataclass(frozen=True)
class Result:
    title: str
    problems: list[ProblemResult]
    written: list[WrittenPart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    credit: float = 1  # the share of the score that the late policy leaves
    refusal: str = ""  # why the upload as a whole could not be read
    override: float | None = None  # a final score set by staff
    leaderboard: list[dict[str, Any]] = field(default_factory=list)

    @property
    def checks(self) -> list[CheckResult]:
        return [check for problem in self.problems for check in problem.checks]

    @property
    def raw_score(self) -> float:
        return total([problem.score for problem in self.problems])

    @property
    def penalty(self) -> float:
        return round(self.raw_score * (1 - self.credit), 4)

    @property
    def score(self) -> float:
        return total([self.raw_score, -self.penalty]) if self.override is None else self.override

    @property
    def max_score(self) -> float:
        return total([problem.max_score for problem in self.problems])

    @property
    def has_grader_fault(self) -> bool:
        return any(check.grader_fault for check in self.checks)

    def subtotal(self, concealed: bool) -> tuple[float, float]:
        checks = [check for check in self.checks if check.concealed == concealed]
        return total([c.score for c in checks]), total([c.max_score for c in checks])

    def first_to_fix(self) -> tuple[ProblemResult, CheckResult] | None:
        """The first failed check: a visible one if any, and one with a named mistake if any."""
        failed = [(p, check) for p in self.problems for check in p.checks if not check.passed]
        return min(failed, key=lambda each: (each[1].concealed, not each[1].mistake), default=None)


def total(points: list[float]) -> float:
    return round(sum(points), 4)
