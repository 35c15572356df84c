"""Guards files with user and mount namespaces: a new root that holds only the view."""

import os
from pathlib import Path

from autograder.sandbox.isolation import linux
from autograder.sandbox.isolation.view import View

_NEW_USER, _NEW_MOUNTS = 0x10000000, 0x20000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 32, 0x1000, 0x4000, 0x40000
_LOCKED_FLAGS = 0b1110  # nosuid, nodev and noexec, which a remount has to repeat


class Namespaces:
    name = "namespaces"
    confines_signals = False
    confines_links = True  # the scratch folder is a mount of its own

    def __init__(self, view: View) -> None:
        self._view = view

    def enter(self) -> None:
        scratch = Path.cwd()
        root = scratch.with_name("root")
        root.mkdir()
        uid, gid = os.getuid(), os.getgid()
        linux.call("unshare", _NEW_USER | _NEW_MOUNTS)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
        Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")
        _mount(None, Path("/"), _RECURSIVE | _PRIVATE)
        _mount(None, root, 0, b"tmpfs")
        for tree in self._view.trees:
            inside = _bind(tree, root)
            flags = os.statvfs(tree).f_flag & _LOCKED_FLAGS
            _mount(None, inside, _REMOUNT | _BIND | _READ_ONLY | flags)
        for writable in (scratch, Path(os.devnull)):
            _bind(writable, root)
        for alias, target in self._view.aliases.items():
            link = root / alias.relative_to("/")
            if not os.path.lexists(link) and not any(p.is_symlink() for p in link.parents):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(target)
        _mount(None, root, _REMOUNT | _BIND | _READ_ONLY)
        os.chroot(root)  # there is no way out without capabilities or a further namespace
        os.chdir(scratch)


def _bind(path: Path, root: Path) -> Path:
    inside = root / path.relative_to("/")
    inside.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        inside.mkdir()
    else:
        inside.touch()
    _mount(path, inside, _BIND | _RECURSIVE)
    return inside


def _mount(source: Path | None, target: Path, flags: int, kind: bytes | None = None) -> None:
    linux.call("mount", bytes(source) if source else b"none", bytes(target), kind, flags, None)
