"""The files that a handout and a Gradescope zip have in common."""

import codecs
import json
import re
from typing import Any

import tomli
import tomli_w

from autograder.bundle.bundle import Bundle
from autograder.course.settings import ALL
from autograder.files import BUNDLED_COURSE, ENGINE, Files, files_under

# No self-check runs without these. The others serve some solutions, or some options.
_CHECKER_NEEDS = (
    "colorama fastjsonschema numpy platformdirs psutil pyseccomp scipy tomli tomli-w".split()
)
_STAFF_ONLY = ("gradescope-utils", "pyyaml")


def engine_files() -> Files:
    return files_under(ENGINE, "autograder/", skip=["bundled", "starter"])


def requirements(bundle: Bundle) -> bytes:
    """The engine's libraries, and any that the course adds.

    A course's own pin of a library replaces ours, which pip could not satisfy along with it.
    """
    ours = (BUNDLED_COURSE / "requirements.txt").read_bytes()
    theirs = bundle.files.get("requirements.txt", b"").removeprefix(codecs.BOM_UTF8)
    pinned = {name.lower() for name in re.findall(rb"(?m)^([\w.-]+) *[=<~]=?", theirs)}
    kept = (line for line in ours.splitlines(True) if line.split(b"==")[0] not in pinned)
    return b"".join(kept) + theirs


def libraries(bundle: Bundle) -> bytes:
    """What a student's machine asks for if some pin has no wheel there: libraries, as ranges."""
    project = tomli.loads((BUNDLED_COURSE / "pyproject.toml").read_text("utf-8"))["project"]
    theirs = [] if bundle.root == BUNDLED_COURSE else _without_pins(bundle)  # that one's are ours
    replaced = {*map(_name, theirs), *_STAFF_ONLY}
    lines = [line for line in project["dependencies"] if _name(line) not in replaced] + theirs
    required = [line for line in lines if _name(line) in _CHECKER_NEEDS]
    optional = [line for line in lines if line not in required]
    return json.dumps({"required": required, "optional": optional}, indent=2).encode()


def _without_pins(bundle: Bundle) -> list[str]:
    """The libraries that the course adds, without exact versions, comments and options."""
    listed = bundle.files.get("requirements.txt", b"").decode("utf-8-sig", "replace")
    lines = (re.split(r"\s(#|--|\\)", line)[0] for line in re.findall(r"(?m)^\w.*", listed))
    return [re.sub(r"^([^;=]+)== *[\w.!]+(?=\s|;|$)", r"\1", line).strip() for line in lines]


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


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
