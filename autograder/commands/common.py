"""From shared command-line options to a course and a sandbox."""

from argparse import Namespace
from pathlib import Path

from autograder.course.config import Course, Options, load_course
from autograder.sandbox.host import Sandbox
from autograder.sandbox.preload import libraries_in


def options_from(arguments: Namespace) -> Options:
    given = {name: getattr(arguments, name, None) for name in Options.__dataclass_fields__}
    return Options(**{name: value for name, value in given.items() if value is not None})


def course_from(arguments: Namespace) -> Course:
    return load_course(options_from(arguments))


def sandbox_for(
    course: Course, arguments: Namespace, *secrets: Path | None, disposable: bool = False
) -> Sandbox:
    paths = filter(None, [course.root, course.data, *secrets])
    sandbox = Sandbox(paths, isolate=not arguments.no_isolation, disposable=disposable)
    # What the course's own modules need can load while the grader is still starting.
    chosen = (course.problems[name] for name in course.assignment.problems)
    modules = [course.template(name) for name in {n for each in chosen for n in each.provides}]
    sandbox.preload(
        libraries_in([], (path.read_text("utf-8") for path in modules if path.exists()))
    )
    return sandbox
