"""The files that a handout and a Gradescope zip have in common."""

import re
from typing import Any

import tomli
import tomli_w

from autograder.bundle.bundle import Bundle
from autograder.course.settings import ALL
from autograder.files import BUNDLED_COURSE, ENGINE, Files, files_under


def engine_files() -> Files:
    return files_under(ENGINE, "autograder/", skip=["bundled", "starter"])


def requirements(bundle: Bundle) -> bytes:
    """The engine's libraries, and any that the course adds.

    A course's own pin of a library replaces ours, which pip could not satisfy along with it.
    """
    ours = (BUNDLED_COURSE / "requirements.txt").read_bytes()
    theirs = bundle.files.get("requirements.txt", b"")
    pinned = {name.lower() for name in re.findall(rb"(?m)^([\w.-]+) *[=<~]=?", theirs)}
    kept = (line for line in ours.splitlines(True) if line.split(b"==")[0] not in pinned)
    return b"".join(kept) + theirs


def course_toml(bundle: Bundle, **changes: Any) -> bytes:
    """course.toml with the bundle's choices written in. A change to None removes that key."""
    table = tomli.loads(bundle.text("course.toml"))
    chosen = bundle.assignment
    table.setdefault("limits", {})["cpu_seconds"] = bundle.course.limits.cpu_seconds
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
