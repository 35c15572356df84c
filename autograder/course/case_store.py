"""Builds a problem's cases once, and keeps them until something that they depend on changes."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder import wire
from autograder.course import modules
from autograder.course.config import Course
from autograder.errors import StaffError, course_code
from autograder.files import ENGINE, cache_folder, digest, write_whole
from autograder.kit import Call, Case, Source

SHIPPED = ".cases"  # the folder in which a handout or a Gradescope zip carries its cases
KEPT_FILES = 100


@dataclass(frozen=True)
class Cases:
    cases: list[Case]
    generated: dict[str, bool]  # for each data file, whether a generated one stood in

    def dumps(self) -> bytes:
        def flat(case: Case) -> list[object]:
            calls = {k: (c.function, c.args, c.fields, c.driver) for k, c in case.calls.items()}
            return [case.title, calls, case.concealed, case.known | {"published": case.published}]

        return wire.dumps([[flat(case) for case in self.cases], self.generated])

    @classmethod
    def loads(cls, data: bytes) -> "Cases":
        flat, generated = wire.loads(data, trusted=True)
        cases = [
            Case(
                title,
                {k: Call(f, *args, fields=fs, driver=d) for k, (f, args, fs, d) in calls.items()},
                concealed=concealed,
                **known,
            )
            for title, calls, concealed, known in flat
        ]
        return cls(cases, generated)


def visible_only_path(root: Path, problem: str) -> Path:
    """Where a handout, which cannot build cases, keeps the visible ones."""
    return root / SHIPPED / f"{problem}.visible"


def stored_name(course: Course, problem: str) -> str:
    """A file name that changes with the seeds, the data, or any code that builds the cases."""
    code = modules.closure(course.root, [f"checks.cases.{problem}", "checks.cases.generators"])
    data = filter(None, course.data_files(problem).values())
    files = [*code, *data, ENGINE / "wire.py", ENGINE / "kit" / "cases.py", Path(__file__)]
    contents = (path.read_bytes() for path in files)
    return f"{problem}-{digest(course.seed, course.secret_seed, *contents)}"


def load_cases(course: Course, problem: str) -> Cases:
    if (visible := visible_only_path(course.root, problem)).exists():
        return Cases.loads(visible.read_bytes())
    name = stored_name(course, problem)
    cache = cache_folder() / "cases"
    for folder in (course.root / SHIPPED, cache):
        with suppress(OSError, ValueError):
            return Cases.loads((folder / name).read_bytes())
    data = _build(course, problem)
    with suppress(OSError):  # without a cache, each run builds them again
        cache.mkdir(0o700, parents=True, exist_ok=True)
        write_whole(cache / name, data)
        for old in sorted(cache.iterdir(), key=lambda path: path.stat().st_mtime)[:-KEPT_FILES]:
            old.unlink()
    return Cases.loads(data)  # so that a first run sees just what later ones do


def source_for(course: Course, problem: str) -> Source:
    files, module = course.data_files(problem), "checks.cases.generators"
    found = modules.load(course.root, module, "GENERATORS", optional=True) if files else None
    return Source(course.seed, course.secret_seed, files, found or {})


def _build(course: Course, problem: str) -> bytes:
    build = modules.load(course.root, f"checks.cases.{problem}", "cases")
    with course_code(course.root):
        cases = list(build(source_for(course, problem)))
    generated = {name: path is None for name, path in course.data_files(problem).items()}
    try:
        return Cases(cases, generated).dumps()
    except (TypeError, KeyError, AttributeError) as error:
        raise StaffError(f"checks/cases/{problem}.py: a case is malformed: {error}") from error
