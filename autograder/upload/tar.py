"""Repacks a tar archive as a zip, so that both meet the same rules and limits."""

import bz2
import gzip
import lzma
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import PurePath, PurePosixPath
from typing import IO, Any

_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_LARGEST_READ = 2**20


def is_tar(path: PurePath) -> bool:
    return path.name.lower().endswith(_SUFFIXES)


def as_zip(
    file: IO[bytes], spend: Callable[[int, int], None], is_clutter: Callable[[str], bool]
) -> IO[bytes]:
    """`spend` is told each member's count and size first. Raises ValueError if it is corrupt."""
    import tarfile

    opener = _OPENERS.get(file.read(2))  # browsers unpack some, and leave the name
    file.seek(0)
    stream: Any = _SmallReads(opener(file) if opener else file)
    repacked = tempfile.TemporaryFile()  # noqa: SIM115  # entries read from it for as long as they live
    try:
        with (
            tarfile.open(fileobj=stream, mode="r:") as tar,
            zipfile.ZipFile(repacked, "w") as archive,
        ):
            for member in tar:
                spend(1, member.size)
                entry = zipfile.ZipInfo(member.name.encode(errors="replace").decode())
                parts = PurePosixPath(member.name).parts
                if member.issym():
                    entry.external_attr = stat.S_IFLNK << 16
                    archive.writestr(entry, member.linkname.encode(errors="replace"))
                elif member.isfile() and (".." in parts or not any(map(is_clutter, parts))):
                    with archive.open(entry, "w", force_zip64=True) as copy:
                        shutil.copyfileobj(tar.extractfile(member) or stream, copy)
    except (tarfile.TarError, gzip.BadGzipFile) as error:
        raise ValueError("not a tar archive") from error
    return repacked


class _SmallReads:
    """A member's header is read whole, however large it claims to be."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell = stream.seek, stream.tell

    def read(self, size: int) -> bytes:
        if size > _LARGEST_READ:
            raise ValueError("too large a header")
        return self._stream.read(size)
