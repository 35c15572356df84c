"""A course of one's own: a copy of the starter, or of another course, with fresh seeds."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from autograder.bundle import builder
from autograder.bundle.build import without_cases
from autograder.course import secret_seed
from autograder.course.choices import Choices
from autograder.course.settings import ALL
from autograder.errors import StaffError
from autograder.files import BUNDLED_COURSE, ENGINE, files_under, write_folder

_ORIGINALS = {"starter": ENGINE / "ship" / "starter", "bundled": BUNDLED_COURSE}


def new_course(folder: str | PathLike[str], original: str | PathLike[str] = "starter") -> None:
    """`original` is "starter", "bundled" or a course's folder."""
    root = _ORIGINALS.get(str(original), Path(original))
    if not (root / "course.toml").is_file():
        raise StaffError(
            f"--from takes {', '.join(_ORIGINALS)} or a course's folder, not {original}"
        )
    bundle = without_cases(Choices(course=root, assignment=ALL))
    files = dict(bundle.files) | files_under(root / "audit", "audit/")
    if root == BUNDLED_COURSE:
        del files["requirements.txt"]  # the engine's own, which every course gets anyway
    if bundle.data_folder and bundle.data_folder.resolve().is_relative_to(bundle.root):
        files |= files_under(bundle.data_folder, f"{bundle.course.data}/")

    seeds = {"seed": secret_seed.new_seed()[:8], "secret_seed": secret_seed.new_seed()}
    files["course.toml"] = _with_seeds(bundle.text("course.toml"), seeds).encode()
    course = replace(bundle.course, seed=seeds["seed"], secret_seed=seeds["secret_seed"])
    changed = files | builder.build_variants(replace(bundle, course=course, files=files))
    write_folder(Path(folder), {path: data for path, data in changed.items() if data is not None})


def _with_seeds(toml: str, seeds: dict[str, str]) -> str:
    """Edited as text, so that its comments survive."""
    for key, seed in seeds.items():
        line = f'{key} = "{seed}"'
        toml, count = re.subn(rf"""(?m)^ *{key} *= *(".*?"|'.*?'|[^\s#]+)""", line, toml, count=1)
        if not count:
            toml = f"{line}\n{toml}"
    return toml
