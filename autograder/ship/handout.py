"""What students get. Files are let in by name, so that nothing leaks by being forgotten."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from autograder.course import case_store, modules
from autograder.course.config import SELF_CHECK, Course
from autograder.course.problem import Problem
from autograder.errors import StaffError, course_code
from autograder.files import Files
from autograder.ship.contents import course_toml, engine_files
from autograder.ship.stubs import has_drifted

_TEMPLATES = Path(__file__).with_name("templates")
_STAFF_ONLY = ("reference", "checks/cases", "checks/pictures")


def handout_files(course: Course, problems: Sequence[Problem]) -> Files:
    working: Files = {"check.py": (_TEMPLATES / "check.py.txt").read_bytes()}
    checker = engine_files(course)
    checker["course.toml"] = course_toml(course, seed=None, secret_seed=None, data=None)
    for problem in problems:
        working |= _working_files(problem)
        checker |= _checker_files(problem)
    written = course.root / "student_template" / f"{course.assignment.name}_written.md"
    if course.assignment.written and written.is_file():
        working[written.name] = written.read_bytes()
    readme = jinja2.Template((_TEMPLATES / "README.md").read_text("utf-8"), trim_blocks=True)
    text = readme.render(course=course, problems=problems, files=working)
    working["README.md"] = f"{text}\n".encode()
    return working | {f"{SELF_CHECK}/{name}": data for name, data in checker.items()}


def _working_files(problem: Problem) -> Files:
    course, name = problem.course, problem.name
    if has_drifted(problem.stub, problem.reference, problem.functions):
        raise StaffError(
            f"{course.template(name)} has drifted from the reference; run `autograder stubs`"
        )
    code = _public(course, [name, f"report_{name}", *course.problems[name].provides])
    files = {
        path.name: path.read_bytes() for path in [*code, course.template(name).with_suffix(".md")]
    }
    source = case_store.source_for(course, name)
    with course_code(course.root):
        files |= {f"data/{file}": source.content(file) for file in course.problems[name].data}
        if extra := modules.load(
            course.root, f"checks.cases.{name}", "handout_files", optional=True
        ):
            files |= extra(source)
    return files


def _checker_files(problem: Problem) -> Files:
    course, name = problem.course, problem.name
    wanted = [name, f"checks.{name}", f"drivers.{name}", *course.problems[name].provides]
    files = {p.relative_to(course.root).as_posix(): p.read_bytes() for p in _public(course, wanted)}
    visible = case_store.Cases([c for c in problem.cases if not c.concealed], problem.generated)
    return files | {case_store.visible_only_path(Path(), name).as_posix(): visible.dumps()}


def _public(course: Course, wanted: list[str]) -> list[Path]:
    """These modules and what they import, provided that students may see all of it."""
    paths = modules.closure(course.root, wanted)
    for path in paths:
        if any(path.is_relative_to(course.root / folder) for folder in _STAFF_ONLY):
            raise StaffError(
                f"{path} would be in the handout, since one of {', '.join(wanted)} imports it. "
                "Store what the check needs in the cases instead."
            )
    return paths
