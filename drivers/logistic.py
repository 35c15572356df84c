"""Runs beside logistic.py, to see whether a function counts its labels from 1."""

from collections.abc import Callable
from typing import Any


def with_labels_from_one(function: Callable[..., Any], *args: Any) -> Any:
    """None if the call fails, as it may in right code: the last label is then out of range."""
    *others, y = args
    try:
        return function(*others, y + 1)
    except (Exception, SystemExit):
        return None
