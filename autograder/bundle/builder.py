"""Runs the code that only staff have, in a process of its own.

That code imports the solutions and draws the concealed inputs. Nothing of it, or of what it does to
libraries, stays in a process that judges.
"""

import importlib
import pickle
import sys
from typing import Any

from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.processes import start_server, take_standard_output

_RECIPES = "autograder.bundle.recipes"  # imported by name, since it needs numpy and callers may not


def build_cases(bundle: Bundle, problems: list[str]) -> dict[str, bytes]:
    return dict(zip(problems, _follow("cases", bundle, problems), strict=True))


def build_handout_files(bundle: Bundle, problems: list[str]) -> dict[str, bytes]:
    """The problems' data files and figures."""
    made = _follow("handout_files", bundle, problems)
    return {path: data for files in made for path, data in files.items()}


def build_variants(bundle: Bundle) -> dict[str, bytes | None]:
    """The changes to the course's files that make fixed answers follow its seeds."""
    made = _follow("variant", bundle, list(bundle.course.problems))
    return {path: data for files in made for path, data in files.items()}


def _follow(recipe: str, bundle: Bundle, problems: list[str]) -> list[Any]:
    with start_server(__name__) as process:
        try:
            answer, _ = process.communicate(pickle.dumps((recipe, bundle, problems)))
        finally:
            process.kill()
    if not answer:
        raise StaffError("the process that builds the course's inputs has stopped unexpectedly")
    made = pickle.loads(answer)
    if isinstance(made, Exception):
        raise made
    return list(made)


def serve() -> None:
    with take_standard_output() as answers:
        recipe, bundle, problems = pickle.load(sys.stdin.buffer)
        try:
            made = importlib.import_module(_RECIPES).follow(recipe, bundle, problems)
        except (StaffError, OSError) as error:
            made = error
        pickle.dump(made, answers)
