"""What students get. Files are let in by name, so that nothing leaks by being forgotten."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import jinja2

from autograder.bootstrap import LIBRARIES
from autograder.bundle import builder, case_store
from autograder.bundle.bundle import Bundle
from autograder.bundle.cases import Cases
from autograder.bundle.imports import TEMPLATE, with_imports
from autograder.course.settings import ALL, SELF_CHECK
from autograder.errors import StaffError
from autograder.files import Files, write_folder
from autograder.grading.judge import RubricJudge
from autograder.grading.problem import Problem, load_problems
from autograder.ship.contents import course_toml, engine_files, libraries, requirements
from autograder.ship.stubs import has_drifted

_TEMPLATES = Path(__file__).with_name("templates")
_STAFF_ONLY = ("reference/", "checks/cases/", "checks/pictures/", "checks/variants/")


def write_handout(bundle: Bundle, folder: str | PathLike[str]) -> None:
    if bundle.assignment.name == ALL:
        raise StaffError(
            "a handout is for one assignment, since one may give another away; pass "
            f"--assignment with one of {', '.join(bundle.course.assignments)}"
        )
    problems = load_problems(bundle)
    working: Files = {"check.py": (_TEMPLATES / "check.py.txt").read_bytes()}
    checker = engine_files() | {"requirements.txt": requirements(bundle)}
    checker[LIBRARIES] = libraries(bundle)
    checker["course.toml"] = course_toml(bundle, seed=None, secret_seed=None, data=None)
    for problem in problems:
        RubricJudge(problem).prepare(pictures=False)  # a broken rubric should stop here
        working |= _working_files(problem)
        checker |= _checker_files(problem)
    _require_rubrics_to_load(replace(bundle, files=checker))
    working |= builder.build_handout_files(bundle, bundle.assignment.problems)
    written = f"{bundle.assignment.name}_written.md"
    if bundle.assignment.written and f"{TEMPLATE}/{written}" in bundle.files:
        working[written] = bundle.files[f"{TEMPLATE}/{written}"]
    readme = jinja2.Template((_TEMPLATES / "README.md").read_text("utf-8"), trim_blocks=True)
    text = readme.render(
        course=bundle.course, assignment=bundle.assignment, problems=problems, files=working
    )
    working["README.md"] = f"{text}\n".encode()
    write_folder(Path(folder), working | {f"{SELF_CHECK}/{p}": data for p, data in checker.items()})


def _require_rubrics_to_load(handout: Bundle) -> None:
    """A rubric may read a file of the course's that students do not get."""
    for problem in load_problems(handout, visible_only=True):
        try:
            RubricJudge(problem).prepare(pictures=False)
        except StaffError as error:
            raise StaffError(
                f"the self-check could not start, since the rubric of {problem.name} does not load "
                f"from the handout's files: {error}. A handout has only the modules that a rubric "
                "imports, and no file that it reads. Store what it needs in the cases instead."
            ) from error


def _working_files(problem: Problem) -> Files:
    bundle, name = problem.bundle, problem.name
    if has_drifted(problem):
        raise StaffError(
            f"{bundle.root / TEMPLATE / name}.py has drifted from the reference; "
            "run `autograder stubs`"
        )
    code = _public(bundle, [name, f"report_{name}", *bundle.course.problems[name].provides])
    files = {path.removeprefix(f"{TEMPLATE}/"): data for path, data in code.items()}
    return files | {f"{name}.md": bundle.text(f"{TEMPLATE}/{name}.md").encode()}


def _checker_files(problem: Problem) -> Files:
    bundle, name = problem.bundle, problem.name
    wanted = [name, f"checks.{name}", f"drivers.{name}", *bundle.course.problems[name].provides]
    visible = Cases(problem.cases, problem.generated).visible()
    return _public(bundle, wanted) | {case_store.visible_only_path(name): visible.dumps()}


def _public(bundle: Bundle, modules: list[str]) -> Files:
    """These modules and what they import, provided that students may see all of it."""
    paths = with_imports(bundle, modules).values()
    for path in paths:
        if path.startswith(_STAFF_ONLY):
            raise StaffError(
                f"{bundle.root / path} would be in the handout, since one of {', '.join(modules)} "
                "imports it. Store what the check needs in the cases instead."
            )
    return {path: bundle.files[path] for path in paths}
