"""course.toml, and the command-line options that override it."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import fastjsonschema
import tomli

from autograder.errors import StaffError
from autograder.files import BUNDLED_COURSE
from autograder.sandbox.protocol import Limits

ALL = "all"
SUITE = "suite"  # the folder of a Gradescope zip that holds a gradescope-utils suite
SELF_CHECK = "selfcheck"  # the folder of a handout that holds its course and the engine
_SCHEMA = Path(__file__).with_name("course.schema.json")


@dataclass(frozen=True)
class ProblemSettings:
    points: float
    provides: list[str] = field(default_factory=list)  # modules in student_template/
    data: list[str] = field(default_factory=list)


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
class Options:
    """What the command line chooses."""

    course: Path | None = None
    assignment: str | None = None
    only: tuple[str, ...] = ()
    data: Path | None = None
    time_limit: float | None = None
    suite: Path | None = None

    @classmethod
    def of_package(cls, root: Path) -> "Options":
        """The choices that `autograder package` wrote into this unpacked zip."""
        if not (settings := root / f"{SUITE}.toml").exists():
            return cls(course=root)
        return cls(suite=root / SUITE, time_limit=read_toml(settings, {})["limits"]["cpu_seconds"])


@dataclass(frozen=True)
class Course:
    root: Path
    name: str
    seed: str
    secret_seed: str
    data: Path | None
    limits: Limits
    refused_imports: tuple[str, ...]
    problems: dict[str, ProblemSettings]
    assignments: dict[str, Assignment]
    assignment: Assignment  # the chosen one, cut down to the chosen problems
    is_suite: bool = False  # `root` is then a gradescope-utils suite, and there are no problems

    def data_files(self, problem: str) -> dict[str, Path | None]:
        """Where each of a problem's files is, in any letter case; None if it is to be generated."""
        found = {path.name.lower(): path for path in self.data.iterdir()} if self.data else {}
        return {name: found.get(name.lower()) for name in self.problems[problem].data}

    def reference(self, problem: str) -> str:
        return (self.root / "reference" / f"{problem}.py").read_text("utf-8-sig")

    def template(self, module: str) -> Path:
        return self.root / "student_template" / f"{module}.py"


def load_course(options: Options) -> Course:
    if options.suite:
        return _suite(options, options.suite.resolve())
    root = (options.course or BUNDLED_COURSE).resolve()
    path = root / "course.toml"
    table = read_toml(path, json.loads(_SCHEMA.read_bytes()))
    problems = {name: ProblemSettings(**each) for name, each in table["problems"].items()}
    assignments = {
        name: _assignment(name, each, list(problems), path)
        for name, each in table["assignments"].items()
    }
    limits = Limits(**table.get("limits", {}))
    course = Course(
        root=root,
        name=table["name"],
        seed=str(table.get("seed", 0)),
        secret_seed=str(table.get("secret_seed", 0)),
        data=options.data or (root / table["data"] if "data" in table else None),
        limits=replace(limits, cpu_seconds=float(options.time_limit or limits.cpu_seconds)),
        refused_imports=tuple(table.get("refused_imports", ())),
        problems=problems,
        assignments=assignments,
        assignment=_chosen(
            replace(options, assignment=options.assignment or table.get("default_assignment", ALL)),
            table["name"],
            assignments,
        ),
    )
    _check_data_folder(course)
    return course


def _suite(options: Options, root: Path) -> Course:
    if options != Options(suite=options.suite, time_limit=options.time_limit):
        raise StaffError("--suite does not go with --course, --assignment, --only or --data")
    limits = Limits(float(options.time_limit or Limits.cpu_seconds))
    return Course(
        root, "Tests", "", "", None, limits, (), {}, {}, Assignment(SUITE, "Tests", []), True
    )


def read_toml(path: Path, schema: dict[str, Any]) -> dict[str, Any]:
    """Raises StaffError, with the file and the key or line, unless it fits the JSON Schema."""
    try:
        table = tomli.loads(path.read_text("utf-8-sig"))
        # The schema knows JSON's types only, so it is shown dates as strings.
        table = json.loads(
            json.dumps(table, default=lambda moment: moment.isoformat(), allow_nan=False)
        )
        fastjsonschema.validate(schema, table)
    except OSError as error:
        raise StaffError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise StaffError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except fastjsonschema.JsonSchemaValueException as error:
        raise StaffError(f"{path}: {_schema_complaint(error)}") from error
    except ValueError as error:
        raise StaffError(f"{path}: {error}") from error
    return dict(table)


def _schema_complaint(error: Any) -> str:
    key = error.name.removeprefix("data").lstrip(".") or "the top level"
    if error.rule == "additionalProperties":
        known = error.definition["properties"]
        unknown = next(name for name in error.value if name not in known)
        return f"unknown key `{unknown}` in {key}; the keys there are {', '.join(known)}"
    if error.rule == "propertyNames":
        return (
            f"a name in {key} is not allowed; use lower-case letters, digits and _, and not `all`"
        )
    return f"{key}{error.message.removeprefix(error.name)}"


def _assignment(name: str, table: dict[str, Any], problems: list[str], path: Path) -> Assignment:
    for problem in table["problems"]:
        if problem not in problems:
            raise StaffError(
                f"{path}: assignments.{name}.problems: there is no [problems.{problem}]"
            )
    try:
        due = moment(table["due"]) if "due" in table else None
    except ValueError as error:
        raise StaffError(f"{path}: assignments.{name}.due: {error}") from error
    late = [LateStep(**step) for step in table.get("late", ())]
    return Assignment(
        name=name,
        title=table.get("title", name),
        problems=table["problems"],
        written=[WrittenPart(**part) for part in table.get("written", ())],
        due=due,
        late=sorted(late, key=lambda step: step.within_hours) if "late" in table else None,
        submissions_per_day=table.get("submissions_per_day"),
    )


def moment(text: str) -> datetime:
    """Raises ValueError unless the text fixes an instant."""
    with suppress(ValueError):
        if (found := datetime.fromisoformat(text.strip().replace("Z", "+00:00"))).tzinfo:
            return found
    raise ValueError(
        f"{text!r} needs a date, a time and a UTC offset, as in 2026-10-10T23:59:00-04:00"
    )


def _chosen(options: Options, title: str, assignments: dict[str, Assignment]) -> Assignment:
    everything = Assignment(
        ALL,
        title,
        list(dict.fromkeys(name for each in assignments.values() for name in each.problems)),
        [
            replace(part, part=f"{each.name} {part.part}")
            for each in assignments.values()
            for part in each.written
        ],
    )
    choices = assignments | {ALL: everything}
    if options.assignment not in choices:
        raise StaffError(f"no assignment {options.assignment!r}; choose from {', '.join(choices)}")
    chosen = choices[str(options.assignment)]
    for name in options.only:
        if name not in chosen.problems:
            raise StaffError(
                f"--only: no problem {name!r}; choose from {', '.join(chosen.problems)}"
            )
    if not options.only:
        return chosen
    return replace(chosen, problems=[n for n in chosen.problems if n in options.only], written=[])


def _check_data_folder(course: Course) -> None:
    if not course.data:
        return
    if not course.data.is_dir():
        raise StaffError(f"the data folder {course.data} does not exist")
    files = {
        name: path for each in course.problems for name, path in course.data_files(each).items()
    }
    if not any(files.values()):
        raise StaffError(f"the data folder {course.data} holds none of {', '.join(files)}")
