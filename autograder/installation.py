"""What this machine has installed: the engine and the libraries. Results depend on both."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from autograder.files import ENGINE, cache_folder, digest, digest_of_files, files_under

# For the grader and student code alike. One thread each: calls run side by side, and their CPU
# time should not depend on the number of cores.
LIBRARY_SETTINGS = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "RAYON")},
    "MPLBACKEND": "agg",
    "MPLCONFIGDIR": str(cache_folder() / "matplotlib"),
}
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_TOP_OF_PATH = re.compile(rb"\n([^/,\n]+)")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def library_folders() -> list[str]:
    """The part of `sys.path` that holds installed libraries, and so none of the user's work."""
    standard = [
        entry
        for entry in sys.path
        if Path(entry) == Path(os.__file__).parent or Path(entry).name in ("lib-dynload", "DLLs")
    ]
    return [*standard, *map(str, _package_folders())]


def is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or bool(PathFinder.find_spec(name, library_folders()))


def library_versions() -> list[str]:
    """Such as "numpy-2.4.6". Unlike `installation_digest`, it is equal on machines set up alike."""
    records = (path for folder in _package_folders() for path in folder.glob("*.dist-info"))
    return sorted({path.stem.lower() for path in records})


def installation_digest() -> str:
    """Changes with the engine, with Python, and with any library that is added or replaced."""
    libraries = (part for folder in _package_folders() for part in _contents(folder))
    return digest(_engine_digest(), sys.version, *libraries)


@cache  # a process keeps the code that it has imported, whatever becomes of the files
def _engine_digest() -> str:
    return digest_of_files(files_under(ENGINE, skip=["bundled"]))


def _package_folders() -> list[Path]:
    numpy = find_spec("numpy")
    homes = [Path(numpy.origin).parents[1]] if numpy and numpy.origin else []
    folders = dict.fromkeys(map(Path, sys.path))
    return [f for f in folders if (f in homes or f.name in _PACKAGE_FOLDERS) and f.is_dir()]


def _contents(folder: Path) -> Iterator[bytes | str]:
    """An installer's record has a hash of each of its files. The rest were copied in by hand."""
    recorded = {b"__pycache__"}
    for path in sorted(folder.glob("*.dist-info/RECORD")):
        record = path.read_bytes()
        recorded.update(_TOP_OF_PATH.findall(b"\n" + record))
        yield record
    for entry in sorted(folder.iterdir()):
        if entry.name != "__pycache__":
            yield entry.name
        if os.fsencode(entry.name) not in recorded:
            for path in [entry, *sorted(entry.rglob("*"))]:
                if "__pycache__" not in path.parts and path.is_file():
                    status = path.stat()
                    yield f"{path} {status.st_size} {status.st_mtime_ns}"
