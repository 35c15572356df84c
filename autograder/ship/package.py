"""What Gradescope gets."""

from os import PathLike
from pathlib import Path

from autograder.archive import zipped
from autograder.bundle import case_store
from autograder.bundle.build import build_chosen
from autograder.bundle.bundle import Bundle
from autograder.course import secret_seed
from autograder.course.choices import Choices, require_named_assignment
from autograder.course.settings import SUITE
from autograder.files import BUNDLED_COURSE, Files, with_checksum, write_whole
from autograder.grading.judge import judges_for
from autograder.ship.contents import course_toml, engine_files, requirements
from autograder.toml_file import read_toml

_SCRIPTS = ("setup.sh", "run_autograder")


def write_package(bundle: Bundle, path: str | PathLike[str]) -> Bundle:
    """Returns the bundle that went in: a new one, if the course needed a private seed first."""
    require_named_assignment(bundle.course, bundle.choices, "Each has a policy of its own")
    if not bundle.choices.suite and secret_seed.is_public(bundle.course.secret_seed):
        secret_seed.draw_and_keep(bundle.root)
        bundle = build_chosen(bundle.choices)
    for judge in judges_for(bundle).values():
        judge.prepare(pictures=False)  # a broken rubric should stop here, and not on Gradescope
    files = _suite_files(bundle) if bundle.choices.suite else _course_files(bundle)
    files |= engine_files() | {"requirements.txt": requirements(bundle)}
    files |= {name: (BUNDLED_COURSE / name).read_bytes() for name in _SCRIPTS}
    write_whole(Path(path), zipped(files, executable=_SCRIPTS))
    return bundle


def choices_in_package(root: Path) -> Choices:
    """The choices that `write_package` wrote into this unpacked zip."""
    if not (settings := root / f"{SUITE}.toml").exists():
        return Choices(course=root)
    return Choices(suite=root / SUITE, time_limit=read_toml(settings, {})["limits"]["cpu_seconds"])


def _suite_files(bundle: Bundle) -> Files:
    limits = f"[limits]\ncpu_seconds = {bundle.course.limits.cpu_seconds}\n"
    files = {f"{SUITE}/{path}": data for path, data in bundle.files.items()}
    return files | {f"{SUITE}.toml": limits.encode()}


def _course_files(bundle: Bundle) -> Files:
    """With the cases as built here, so that Gradescope has the very inputs that the handout has."""
    files = dict(bundle.files) | {f"data/{name}": data for name, data in bundle.data.items()}
    for problem, cases in bundle.cases.items():
        files[case_store.shipped_path(bundle, problem)] = with_checksum(cases)
    files["course.toml"] = course_toml(
        bundle, secret_seed=bundle.course.secret_seed, data="data" if bundle.data else None
    )
    return files
