"""What the builder's process makes for a problem, from the course's staff-only code."""

import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from autograder.bundle.bundle import Bundle
from autograder.bundle.cases import Cases
from autograder.bundle.code import CourseCode
from autograder.errors import StaffError
from autograder.files import write_folder
from autograder.kit import Source

_DATA = ".data"


def follow(recipe: str, bundle: Bundle, problems: list[str]) -> list[Any]:
    code = CourseCode(bundle)
    write_folder(code.folder / _DATA, bundle.data)
    os.chdir(code.folder)
    made = []
    for problem in problems:
        random.seed(0)  # so that careless code gives the same, whichever problems came before
        np.random.seed(0)
        made.append(_RECIPES[recipe](bundle, code, problem))
    return made


def _cases(bundle: Bundle, code: CourseCode, problem: str) -> bytes:
    build = code.load(f"checks.cases.{problem}", "cases")
    source = _source(bundle, code, problem)
    with code.running():
        cases = list(build(source))
    generated = {name: name not in bundle.data for name in bundle.course.problems[problem].data}
    try:
        return Cases(cases, generated).dumps()
    except (TypeError, KeyError, AttributeError) as error:
        raise StaffError(f"checks/cases/{problem}.py: a case is malformed: {error}") from error


def _handout_files(bundle: Bundle, code: CourseCode, problem: str) -> dict[str, bytes]:
    extra = code.load(f"checks.cases.{problem}", "handout_files", optional=True)
    source = _source(bundle, code, problem)
    with code.running():
        names = bundle.course.problems[problem].data
        files = {f"data/{name}": source.content(name) for name in names}
        return files | (extra(source) if extra else {})


def _variant(bundle: Bundle, code: CourseCode, problem: str) -> dict[str, bytes | None]:
    rewrite = code.load(f"checks.variants.{problem}", "rewrite", optional=True)
    if not rewrite:
        return {}
    source = _source(bundle, code, problem)
    with code.running():
        return dict(rewrite(source, bundle.files))


def _source(bundle: Bundle, code: CourseCode, problem: str) -> Source:
    names = bundle.course.problems[problem].data
    files = {name: Path(_DATA, name) if name in bundle.data else None for name in names}
    module = "checks.cases.generators"
    generators = code.load(module, "GENERATORS", optional=True) if names else None
    return Source(bundle.course.seed, bundle.course.secret_seed, files, generators or {})


_RECIPES: dict[str, Callable[[Bundle, CourseCode, str], Any]] = {
    "cases": _cases,
    "handout_files": _handout_files,
    "variant": _variant,
}
