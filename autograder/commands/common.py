"""From the shared command-line options to a bundle."""

from argparse import Namespace
from typing import Any

from autograder.bundle.build import build
from autograder.bundle.bundle import Bundle
from autograder.course.choices import UnknownProblem
from autograder.errors import StaffError

_OPTIONS = ("course", "assignment", "only", "data", "time_limit", "suite")


def bundle_from(arguments: Namespace, **instead: Any) -> Bundle:
    given = {name: getattr(arguments, name, None) for name in _OPTIONS} | instead
    return build(**{name: value for name, value in given.items() if value is not None})


def bundle_for_check(arguments: Namespace, check: str | None, **instead: Any) -> Bundle:
    """Given a check's id, only its problem is built."""
    if not check:
        return bundle_from(arguments, **instead)
    try:
        return bundle_from(arguments, only=[check.partition(".")[0]], **instead)
    except UnknownProblem as error:
        raise StaffError(
            f"no check {check!r}: an id is PROBLEM.CHECK, and there is {error}"
        ) from error
