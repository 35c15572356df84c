"""The files that a handout and a Gradescope zip have in common."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli
import tomli_w

from autograder.course.config import ALL, Course
from autograder.files import BUNDLED_COURSE, ENGINE

Files = dict[str, bytes]  # by relative path
_LEFT_OUT = re.compile(r"\..*|__pycache__")


def files_under(folder: Path, prefix: str, skip: Iterable[str] = ()) -> Files:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        f"{prefix}/{path.as_posix()}": (folder / path).read_bytes()
        for path in paths
        if path.parts[0] not in skip and not any(map(_LEFT_OUT.fullmatch, path.parts))
    }


def engine_files(course: Course) -> Files:
    """The engine, and the libraries to install: its own, and any that the course adds."""
    lists = dict.fromkeys(root / "requirements.txt" for root in (BUNDLED_COURSE, course.root))
    pins = b"".join(path.read_bytes() for path in lists if path.is_file())
    return files_under(ENGINE, "autograder", skip=["bundled"]) | {"requirements.txt": pins}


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
