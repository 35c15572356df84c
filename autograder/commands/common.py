"""From the shared command-line options to a bundle."""

from argparse import Namespace
from typing import Any

from autograder.bundle.build import build
from autograder.bundle.bundle import Bundle

_OPTIONS = ("course", "assignment", "only", "data", "time_limit", "suite")


def bundle_from(arguments: Namespace, **instead: Any) -> Bundle:
    given = {name: getattr(arguments, name, None) for name in _OPTIONS} | instead
    return build(**{name: value for name, value in given.items() if value is not None})
