"""The files that a student's code may mean to read: its own, and the handout's."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.limits import MB
from autograder.upload.unpack import Entry

MOST_BYTES = 20 * MB
MOST_FILES = 2000
_DOCUMENTS = (".pdf", ".doc", ".docx", ".html", ".ipynb", ".pptx", ".mp4", ".mov")


def readable_entries(entries: Iterable[Entry]) -> list[Entry]:
    """The smallest of an upload's files, as far as there is room."""
    candidates = (entry for entry in entries if entry.path.suffix.lower() not in _DOCUMENTS)
    chosen, room = [], MOST_BYTES
    for entry in sorted(candidates, key=lambda each: each.size)[:MOST_FILES]:
        if (room := room - entry.size) >= 0:
            chosen.append(entry)
    return chosen


class Mentions:
    """Only files that the code names, whole or in part, are worth copying for every process."""

    def __init__(self, code: str) -> None:
        strings = re.findall(r"""["']([^"'\n]{1,300})(?=["'])""", code)
        self._parts = {part for text in strings for part in re.split(r"[/\\]+", text) if part}
        patterns = (re.search(r"(?:^|[*}]|%\w)[\w-]*(\.\w+)$", part) for part in self._parts)
        self._suffixes = {found[1] for found in patterns if found and not found[0][0].isalnum()}

    def include(self, path: PurePosixPath) -> bool:
        if path.name in self._parts:
            return True
        is_named_in_part = path.suffix in self._suffixes or path.parent.name in self._parts
        return is_named_in_part and path.suffix != ".py" and bool(path.suffix or path.parent.name)

    def include_any_data(self) -> bool:
        """Whether the handout's files, which take a moment to make, could be meant."""
        return "data" in self._parts or any(
            re.search(r"\.(txt|csv|tsv|mat|npy|npz|json|dat|pkl|png|jpg)$", part)
            for part in self._parts
        )
