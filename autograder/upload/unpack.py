"""Lists the files of a folder, an archive or a single file, without the clutter around them."""

import errno
import io
import lzma
import os
import posixpath
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.course.settings import SELF_CHECK
from autograder.errors import UploadError
from autograder.upload.tar import as_zip, is_tar

MAX_FILES = 50_000  # a virtual environment with the course's libraries has about 15,000
MAX_BYTES = 2**30
MAX_INNER_ARCHIVE_BYTES = 200 * 2**20
MAX_SOURCE_BYTES = 100 * 2**20  # of the files that grading reads
MAX_DEPTH = 40
MAX_NESTING = 2

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "dist-packages", "node_modules", SELF_CHECK}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_CORRUPT = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    ValueError,
)
_IN_MEMORY_BYTES = 2**20  # a larger zip inside a zip goes to disk
Members = dict[PurePosixPath, zipfile.ZipInfo]
_ADVICE = "Upload only your own source files."


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        with _unless_corrupt(self.path), self.open() as file:
            return file.read(self.size)  # a bare read() inflates it all, whatever size it claims


# Lists an upload's files, or raises UploadError.
Upload = Callable[[], list[Entry]]


def unpack(upload: Path) -> list[Entry]:
    """Raises UploadError for an upload that is too large, corrupt, or points outside itself.

    A file that this machine cannot read is no fault of the student's, and raises OSError.
    """
    if not upload.exists():
        raise FileNotFoundError(f"{upload} does not exist")
    budget = _Budget()
    if upload.is_dir():
        entries = _folder(upload.resolve(), budget)
    elif upload.suffix.lower() == ".zip":
        entries = _zip(upload, upload.name, PurePosixPath(), budget, 1)
    elif is_tar(upload):
        with _unless_corrupt(upload.name, "is corrupt. Pack your files again."):
            repacked = _tar_as_zip(_file(upload, PurePosixPath(upload.name)))
        entries = _zip(repacked, upload.name, PurePosixPath(), budget, 1)
    else:
        entries = _expanded(_file(upload, PurePosixPath(upload.name)), budget, 0)
    return sorted(entries, key=lambda entry: entry.path)


def entries_of(files: Mapping[str, str | bytes]) -> list[Entry]:
    """An upload that is given as the contents of its files, by path."""
    entries = []
    for name, content in sorted(files.items()):
        data = content.encode() if isinstance(content, str) else content
        entries.append(Entry(PurePosixPath(name), len(data), partial(io.BytesIO, data)))
    return entries


def unpack_members(archive: zipfile.ZipFile, members: Members) -> list[Entry]:
    """An upload that is a part of a larger zip."""
    entries = _members(archive, members, "the upload", PurePosixPath(), _Budget(), 0)
    return sorted(entries, key=lambda entry: entry.path)


class _Budget:
    def __init__(self) -> None:
        self.files = self.bytes = 0

    def spend(self, files: int, size: int) -> None:
        self.files += files
        self.bytes += size
        if self.files > MAX_FILES:
            raise UploadError(f"The upload holds more than {MAX_FILES:,} files. {_ADVICE}")
        if self.bytes > MAX_BYTES:
            raise UploadError(f"The upload is over {MAX_BYTES >> 20:,} MB unpacked. {_ADVICE}")


def is_archive(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".zip" or is_tar(path)


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith(".")


def _too_deep() -> UploadError:
    return UploadError(f"The upload has folders nested over {MAX_DEPTH} deep. {_ADVICE}")


def _outside(name: object) -> UploadError:
    return UploadError(f"{name} points outside the upload. Upload the file itself, not a link.")


def _folder(root: Path, budget: _Budget) -> Iterator[Entry]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(root, onerror=fail):
        here = PurePosixPath(Path(folder).relative_to(root).as_posix())
        budget.spend(len(folders) + len(files), 0)
        if here.parts and _ENVIRONMENT_MARKS.intersection(folders + files):
            folders.clear()
            continue
        if len(here.parts) > MAX_DEPTH:
            raise _too_deep()
        folders[:] = [name for name in folders if not is_clutter(name)]
        for name in folders + [name for name in files if not is_clutter(name)]:
            path = Path(folder, name)
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
                raise _outside(here / name)
            if path.is_file():
                entry = _file(path, here / name)
                budget.spend(0, entry.size)
                yield from _expanded(entry, budget, 0)


def _file(path: Path, name: PurePosixPath) -> Entry:
    return Entry(name, path.stat().st_size, lambda: path.open("rb"))


def _expanded(entry: Entry, budget: _Budget, nesting: int) -> Iterator[Entry]:
    """The entry, or if it is an archive, its contents."""
    if not is_archive(entry.path) or nesting >= MAX_NESTING:
        yield entry
    elif entry.size > MAX_INNER_ARCHIVE_BYTES:
        raise UploadError(f"{entry.path} is over {MAX_INNER_ARCHIVE_BYTES >> 20} MB. {_ADVICE}")
    elif content := _as_zip(entry):
        yield from _zip(content, str(entry.path), entry.path, budget, nesting + 1)
    else:
        yield entry  # a broken archive beside the real files is no reason to refuse them


def _as_zip(entry: Entry) -> IO[bytes] | None:
    if not is_tar(entry.path):
        return content if zipfile.is_zipfile(content := _seekable(entry)) else None
    try:
        return _tar_as_zip(entry)
    except _CORRUPT:
        return None


def _tar_as_zip(entry: Entry) -> IO[bytes]:
    budget = _Budget()  # to stop early; the zip's own entries are counted with the rest
    with entry.open() as file:
        return as_zip(file, budget.spend, is_clutter)


def _seekable(entry: Entry) -> IO[bytes]:
    if entry.size <= _IN_MEMORY_BYTES:
        return io.BytesIO(entry.read())
    copy = tempfile.TemporaryFile()  # noqa: SIM115  # its entries read from it for as long as they live
    with _unless_corrupt(entry.path), entry.open() as file:
        shutil.copyfileobj(file, copy)
    return copy


def _zip(
    file: Path | IO[bytes], name: str, prefix: PurePosixPath, budget: _Budget, nesting: int
) -> Iterator[Entry]:
    with _unless_corrupt(name, "is corrupt or not a zip. Zip your files again."):
        archive = zipfile.ZipFile(file)
    if len(archive.infolist()) > MAX_FILES:  # before the work of reading their names
        budget.spend(len(archive.infolist()), 0)
    members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
    return _members(archive, members, name, prefix, budget, nesting)


def _members(
    archive: zipfile.ZipFile,
    members: Members,
    name: str,
    prefix: PurePosixPath,
    budget: _Budget,
    nesting: int,
) -> Iterator[Entry]:
    budget.spend(len(members), sum(member.file_size for member in members.values()))
    environments = {
        path.parts[:depth]
        for path in members
        for depth, part in enumerate(path.parts[:MAX_DEPTH])
        if depth and part in _ENVIRONMENT_MARKS
    }
    for path, member in members.items():
        parts = path.parts
        if path.is_absolute() or ".." in parts or (parts and parts[0].endswith(":")):
            raise _outside(member.filename)
        if len(parts) > MAX_DEPTH:
            raise _too_deep()
        in_environment = any(parts[:depth] in environments for depth in range(len(parts)))
        if member.is_dir() or not parts or in_environment or any(map(is_clutter, parts)):
            continue
        if member.flag_bits & 1:
            raise UploadError(f"{name} is protected by a password. Zip your files without one.")
        entry = Entry(prefix / path, member.file_size, partial(archive.open, member))
        if not stat.S_ISLNK(member.external_attr >> 16):
            yield from _expanded(entry, budget, nesting)
        elif member.file_size > 4096 or _leaves(path, entry.read().decode(errors="replace")):
            raise _outside(path)


def _leaves(link: PurePosixPath, target: str) -> bool:
    return posixpath.normpath(link.parent / target).split("/")[0] in ("", "..")


@contextmanager
def _unless_corrupt(
    name: object, advice: str = "cannot be read; the upload is corrupt. Upload it again."
) -> Iterator[None]:
    try:
        yield
    except (*_CORRUPT, OSError) as error:
        # A damaged archive makes for a bad stream, or a seek to nowhere. The rest is the machine's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise UploadError(f"{name} {advice}") from error
