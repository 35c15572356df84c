"""File operations that the system-call filter refuses or ignores, done by other means.

Landlock does not guard a file's mode, so the filter ignores every chmod. The modes that were asked
for are remembered here, for `os.stat` to show.
"""

import errno
import os
import pathlib
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from autograder.sandbox.guest.stand_ins.patching import wrap

_MOST_MODES = 64  # each takes one of the process's open files
_real_stat = os.stat
# By device and inode: the mode, and an open file that keeps the inode from being used again.
_modes: dict[tuple[int, int], tuple[int, int]] = {}


def install() -> None:
    tempfile.tempdir = os.getcwd()  # the fork server has already settled on another
    if sys.platform != "linux":
        return
    wrappers: dict[str, Callable[..., Any]] = {
        **dict.fromkeys(("stat", "lstat", "fstat"), _stat),
        **dict.fromkeys(("chmod", "fchmod"), _chmod),
        "link": _link,
        "truncate": _truncate,
        "utime": _utime,
    }
    abilities = (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks)
    for name, wrapper in wrappers.items():
        original = getattr(os, name)
        wrap(os, name, wrapper)
        for functions in abilities:  # shutil asks
            if original in functions:
                functions.add(getattr(os, name))
        if accessor := getattr(pathlib, "_NormalAccessor", None):  # Python 3.10 keeps its own
            setattr(accessor, name, staticmethod(getattr(os, name)))
    wrap(shutil, "copystat", _copystat)


def _stat(original: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    status = original(*arguments, **options)
    if not (remembered := _modes.get((status.st_dev, status.st_ino))):
        return status
    fields, named_fields = status.__reduce__()[1]
    mode = stat.S_IFMT(status.st_mode) | remembered[0]
    return os.stat_result((mode, *fields[1:]), named_fields)


def _chmod(original: Callable[..., None], path: Any, mode: int, **options: Any) -> None:
    original(path, mode, **options)
    status, mode = _real_stat(path, **options), stat.S_IMODE(mode)
    inode = status.st_dev, status.st_ino
    _forget(inode)
    if stat.S_IMODE(status.st_mode) == mode:
        return
    if len(_modes) >= _MOST_MODES:
        _forget(next(iter(_modes)))
    if isinstance(path, int):
        _modes[inode] = mode, os.dup(path)
    else:
        _modes[inode] = mode, os.open(path, os.O_PATH, dir_fd=options.get("dir_fd"))


def _forget(inode: tuple[int, int]) -> None:
    if remembered := _modes.pop(inode, None):
        os.close(remembered[1])


def _copystat(original: Callable[..., None], src: Any, dst: Any, **options: Any) -> None:
    original(os.fspath(src), dst, **options)  # an entry of a folder would give its real mode


def _link(original: Callable[..., None], src: Any, dst: Any, **options: Any) -> None:
    """A copy, where the filter cannot allow links."""
    try:
        original(src, dst, **options)
    except OSError as error:
        if error.errno != errno.ENOSYS:
            raise
        with open(src, "rb") as source, open(dst, "xb") as target:
            shutil.copyfileobj(source, target)


def _truncate(original: Callable[..., None], path: Any, length: int) -> None:
    """By way of an open file, since Landlock has not always guarded truncation by name."""
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        original(file.fileno(), length)


def _utime(
    original: Callable[..., None], path: Any, *arguments: Any, dir_fd: Any = None, **options: Any
) -> None:
    """It must fail for a missing file, or `Path.touch` would not create one."""
    _real_stat(path, dir_fd=dir_fd, follow_symlinks=options.get("follow_symlinks", True))
    original(path, *arguments, dir_fd=dir_fd, **options)
