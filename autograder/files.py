"""Where the engine keeps things, and how it writes them."""

import hashlib
import math
import os
import uuid
from collections.abc import Collection, Mapping
from pathlib import Path

import platformdirs

from autograder.errors import StaffError

ENGINE = Path(__file__).resolve().parent
# A wheel carries the course inside the package; a clone, a zip or a handout has it alongside.
BUNDLED_COURSE = ENGINE / "bundled" if (ENGINE / "bundled").is_dir() else ENGINE.parent

Files = dict[str, bytes]  # by relative path
_DIGEST_LENGTH = 32


def cache_folder() -> Path:
    return platformdirs.user_cache_path("autograder")


def digest(*parts: bytes | str) -> str:
    """A name for these contents."""
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()[:_DIGEST_LENGTH]


def digest_of_files(files: Mapping[str, bytes]) -> str:
    return digest(*(part for item in sorted(files.items()) for part in item))


def with_checksum(data: bytes) -> bytes:
    return data + digest(data).encode()


def without_checksum(stored: bytes) -> bytes:
    """Raises ValueError if what `with_checksum` made has since been damaged."""
    data, checksum = stored[:-_DIGEST_LENGTH], stored[-_DIGEST_LENGTH:]
    if digest(data).encode() != checksum:
        raise ValueError("the file is damaged")
    return data


def files_under(
    folder: Path, prefix: str = "", skip: Collection[str] = (), max_bytes: float = math.inf
) -> Files:
    """A folder's files, less hidden ones, byte-code and virtual environments."""
    paths = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [
            name
            for name in folders
            if name not in (*skip, "__pycache__")
            and name[0] != "."
            and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        paths += [Path(parent, name) for name in names if name[0] != "."]
    if sum(path.stat().st_size for path in paths) > max_bytes:
        raise StaffError(f"{folder} holds over {max_bytes / 2**20:g} MB")
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)
    }


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make a new folder of these files. One that is in use may hold somebody's work."""
    if folder.exists() and any(folder.iterdir()):
        raise StaffError(f"{folder} is not empty; remove it, or choose another folder")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def write_whole(path: Path, data: bytes | str) -> None:
    """Write so that a reader, or a run killed midway, finds the old file or the whole new one."""
    content = data.encode(errors="replace") if isinstance(data, str) else data
    if path.is_symlink() or (path.exists() and not path.is_file()):
        path.write_bytes(content)  # such as /dev/stdout, which must not be replaced
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
