"""Finds each problem's cases: shipped with the course, kept from an earlier build, or built now."""

from contextlib import suppress
from pathlib import Path

from autograder.archive import unzipped, zipped
from autograder.bundle import builder
from autograder.bundle.bundle import Bundle
from autograder.bundle.contents import CODE_FOLDERS
from autograder.course.settings import SUITE
from autograder.files import (
    cache_folder,
    digest,
    digest_of_files,
    with_checksum,
    without_checksum,
    write_whole,
)

_SHIPPED = ".cases"
_KEPT_FILES = 200


def visible_only_path(problem: str) -> str:
    """Where a handout, which cannot build cases, keeps the visible ones."""
    return f"{_SHIPPED}/{problem}.visible"


def shipped_path(bundle: Bundle, problem: str) -> str:
    """Where a Gradescope zip keeps them. They serve on any machine, until the course is edited."""
    code = {path: data for path, data in bundle.files.items() if path.startswith(CODE_FOLDERS)}
    names = bundle.course.problems[problem].data
    data = {name: bundle.data[name] for name in names if name in bundle.data}
    seeds = bundle.course.seed, bundle.course.secret_seed
    source = digest(digest_of_files(code), digest_of_files(data), *names, *seeds)
    return f"{_SHIPPED}/{problem}-{source}"


def cases_for(bundle: Bundle) -> dict[str, bytes]:
    settings = bundle.course.problems
    problems = [name for name in bundle.assignment.problems if settings[name].runtime != SUITE]
    found = {name: cases for name in problems if (cases := _stored(bundle, name))}
    if missing := [name for name in problems if name not in found]:
        found |= builder.build_cases(bundle, missing)
        with suppress(OSError):  # without a cache, each run builds them again
            for name in missing:
                _keep(_cache_path(bundle, name), found[name])
    return {name: found[name] for name in problems}


def handout_files_for(bundle: Bundle, problem: str) -> dict[str, bytes]:
    """Its data files and figures, which are made only once some student's code asks for one."""
    if f"checks/cases/{problem}.py" not in bundle.files:  # this is a handout, and has them already
        return {}
    path = _cache_path(bundle, problem).with_suffix(".handout")
    with suppress(OSError, ValueError):
        return unzipped(without_checksum(path.read_bytes()))
    files = builder.build_handout_files(bundle, [problem])
    with suppress(OSError):
        _keep(path, zipped(files))
    return files


def _stored(bundle: Bundle, problem: str) -> bytes | None:
    if (visible := bundle.root / visible_only_path(problem)).exists():
        return visible.read_bytes()
    for path in (bundle.root / shipped_path(bundle, problem), _cache_path(bundle, problem)):
        with suppress(OSError, ValueError):
            return without_checksum(path.read_bytes())
    return None


def _cache_path(bundle: Bundle, problem: str) -> Path:
    # Of course.toml, only what `shipped_path` covers can change a case.
    files = {path: data for path, data in bundle.files.items() if path != "course.toml"}
    name = digest(shipped_path(bundle, problem), digest_of_files(files), bundle.installation)
    return cache_folder() / "cases" / f"{problem}-{name}"


def _keep(path: Path, content: bytes) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_whole(path, with_checksum(content))
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-_KEPT_FILES]:
        old.unlink()
