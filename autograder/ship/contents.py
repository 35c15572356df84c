"""The files that a handout and a Gradescope zip have in common."""

import re
from typing import Any

import tomli
import tomli_w

from autograder.course.config import ALL, Course
from autograder.files import BUNDLED_COURSE, ENGINE, Files, files_under


def engine_files(course: Course) -> Files:
    """The engine, and the libraries to install: its own, and any that the course adds."""
    lists = dict.fromkeys(root / "requirements.txt" for root in (BUNDLED_COURSE, course.root))
    pins, *added = (path.read_bytes() for path in lists if path.is_file())
    pins = _merged(pins, b"".join(added))
    return files_under(ENGINE, "autograder/", skip=["bundled", "starter"]) | {
        "requirements.txt": pins
    }


def _merged(ours: bytes, theirs: bytes) -> bytes:
    """A course's own pin of a library replaces ours, which pip could not satisfy along with it."""
    pinned = {name.lower() for name in re.findall(rb"(?m)^([\w.-]+) *[=<~]=?", theirs)}
    kept = (line for line in ours.splitlines(True) if line.split(b"==")[0] not in pinned)
    return b"".join(kept) + theirs


def course_toml(course: Course, **changes: Any) -> bytes:
    """course.toml with the command line's choices written in. A change to None removes that key."""
    table = tomli.loads((course.root / "course.toml").read_text("utf-8-sig"))
    chosen = course.assignment
    table.setdefault("limits", {})["cpu_seconds"] = course.limits.cpu_seconds
    table["default_assignment"] = chosen.name
    for name, assignment in list(table["assignments"].items()):
        if chosen.name in (name, ALL):
            assignment["problems"] = [p for p in assignment["problems"] if p in chosen.problems]
            if not chosen.written:
                assignment.pop("written", None)
            if not assignment["problems"]:
                del table["assignments"][name]
    table.update(changes)
    return tomli_w.dumps({key: value for key, value in table.items() if value is not None}).encode()
