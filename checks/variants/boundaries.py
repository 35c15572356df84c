"""Gives the six plots other letters, in a new copy of the course."""

import re
from collections.abc import Mapping

from autograder.kit import Source
from checks.boundaries import LETTERS

# A plot's letter is a string of its own: "a", or as students type it, "(a)", "Plot A" or " a.".
# Docstrings are passed over, since the reference's go to students.
_LETTER = re.compile(r'""".*?"""|("(?:plot |[( ])?)([a-f])([). ]?")', re.IGNORECASE | re.DOTALL)
_HOLDERS_OF_THE_KEY = ("checks/cases/boundaries.py", "reference/boundaries.py", "audit/boundaries/")


def rewrite(source: Source, files: Mapping[str, bytes]) -> dict[str, bytes | None]:
    letters = _new_letters(source)
    return {
        path: _relettered(content.decode(), letters).encode()
        for path, content in files.items()
        if path.startswith(_HOLDERS_OF_THE_KEY) and path.endswith((".py", ".toml"))
    }


def _new_letters(source: Source) -> dict[str, str]:
    """Another letter for every plot, so that the old answer earns nothing."""
    rng = source.rng("boundaries letters", concealed=True)
    while True:
        letters = dict(zip(LETTERS, rng.permutation(LETTERS).tolist(), strict=True))
        if all(old != new for old, new in letters.items()):
            return letters


def _relettered(text: str, letters: dict[str, str]) -> str:
    in_either_case = letters | {old.upper(): new.upper() for old, new in letters.items()}

    def replacement(match: re.Match[str]) -> str:
        before, letter, after = match.groups()
        return before + in_either_case[letter] + after if letter else match[0]

    return _LETTER.sub(replacement, text)
