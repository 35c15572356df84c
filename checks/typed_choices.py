"""Reads a choice as people type it, whatever its letter case, spacing and punctuation."""

import re
from collections.abc import Sequence
from copy import copy

from autograder.kit import Answer

_FILLER = {"the", "plot"}
_YES_OR_NO = dict.fromkeys(["yes", "y", "true", "1", "correct"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "incorrect"], False
)


def squeezed(text: object) -> str:
    words = re.findall(r"[^\W_]+", str(text).lower())
    return "".join(word for word in words if word not in _FILLER)


def one_of(answer: Answer, options: Sequence[str]) -> str:
    """The option meant. It may stand alone in a list."""
    value = answer.value
    typed = value[0] if isinstance(value, list) and len(value) == 1 else value
    for option in options:
        if isinstance(typed, str) and squeezed(typed) == squeezed(option):
            return option
    raise answer.malformed("one of " + ", ".join(f'"{option}"' for option in options))


def some_of(answer: Answer, options: Sequence[str]) -> set[str]:
    """The options meant, from a collection of them or from one string that lists them."""
    if isinstance(answer.value, str):
        parts = re.split(r"[,;/]|\b(?:and|or)\b", answer.value.lower())
        answer = copy(answer)
        answer.value = [part for part in parts if part.strip()]
    if not (items := answer.items()):
        raise answer.malformed("at least one")
    return {one_of(item, options) for item in items}


def yes_or_no(answer: Answer) -> bool:
    value = answer.value
    if isinstance(value, str) and squeezed(value) in _YES_OR_NO:
        return _YES_OR_NO[squeezed(value)]
    if isinstance(value, int | float) and value in (0, 1):
        return bool(value)
    raise answer.malformed("True or False")
