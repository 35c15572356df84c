"""From a course folder and staff's choices to a bundle."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from autograder.bundle import case_store, contents
from autograder.bundle.bundle import Bundle
from autograder.course import suite as suites
from autograder.course.choices import Choices, chosen_assignment
from autograder.course.course_toml import read_course
from autograder.errors import StaffError
from autograder.files import BUNDLED_COURSE, files_under
from autograder.installation import installation_digest

Folder = str | PathLike[str] | None


def build(
    course: Folder = None,
    *,
    assignment: str | None = None,
    only: str | Iterable[str] = (),
    data: Folder = None,
    time_limit: float | None = None,
    suite: Folder = None,
) -> Bundle:
    """One assignment of a course, by default the bundled one. The arguments are the commands'."""
    problems = tuple(only.replace(",", " ").split() if isinstance(only, str) else only)
    choices = Choices(_path(course), assignment, problems, _path(data), time_limit, _path(suite))
    return build_chosen(choices)


def build_chosen(choices: Choices) -> Bundle:
    return with_cases(without_cases(choices))


def with_cases(bundle: Bundle) -> Bundle:
    return replace(bundle, cases=case_store.cases_for(bundle))


def without_cases(choices: Choices) -> Bundle:
    """All that is known before any of the course's code has run."""
    root = (choices.suite or choices.course or BUNDLED_COURSE).resolve()
    if choices.suite:
        if choices != Choices(suite=choices.suite, time_limit=choices.time_limit):
            raise StaffError("--suite does not go with --course, --assignment, --only or --data")
        files = files_under(root, max_bytes=suites.MAX_BYTES)
        course = suites.Suite(files).as_course()
    else:
        course = read_course(root)
        files = contents.course_files(root)
    cpu_seconds = float(choices.time_limit or course.limits.cpu_seconds)
    course = replace(course, limits=replace(course.limits, cpu_seconds=cpu_seconds))
    assignment = chosen_assignment(course, choices)
    data_folder = choices.data or (root / course.data if course.data else None)
    return Bundle(
        course=course,
        assignment=assignment,
        files=files,
        data=contents.data_files(course, assignment.problems, data_folder),
        cases={},
        installation=installation_digest(),
        choices=choices,
        root=root,
        data_folder=data_folder,
    )


def _path(folder: Folder) -> Path | None:
    return None if folder is None else Path(folder).absolute()
