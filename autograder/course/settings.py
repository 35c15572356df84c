"""What a course says about itself."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.limits import Limits

ALL = "all"  # the assignment that holds every problem, and has no policy
SELF_CHECK = "selfcheck"  # the folder of a handout that holds its course and the engine
PYTHON, SUITE = "python", "suite"  # runtimes


@dataclass(frozen=True)
class ProblemSettings:
    points: float
    provides: list[str] = field(default_factory=list)  # modules in student_template/
    data: list[str] = field(default_factory=list)
    runtime: str = PYTHON


@dataclass(frozen=True)
class LateStep:
    within_hours: float
    credit: float


@dataclass(frozen=True)
class WrittenPart:
    """A part that people mark."""

    part: str
    title: str
    points: float
    bonus: bool = False


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    problems: list[str]
    written: list[WrittenPart] = field(default_factory=list)
    due: datetime | None = None
    late: list[LateStep] | None = None  # None: lateness costs nothing
    submissions_per_day: int | None = None


@dataclass(frozen=True)
class Course:
    name: str
    problems: dict[str, ProblemSettings]
    assignments: dict[str, Assignment]
    default_assignment: str | None = None
    seed: str = "0"
    secret_seed: str = "0"
    data: str | None = None  # the folder of data files, relative to the course
    limits: Limits = field(default_factory=Limits)
    refused_imports: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # for every report
