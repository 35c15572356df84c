"""Guards files by running as another user. It changes permissions: for containers only."""

import errno
import os
import stat
import subprocess
from pathlib import Path

from autograder.sandbox.isolation.view import View

_FIRST_UID, _UIDS = 20000, 40000  # under 65536, which is all that some containers map
_OPEN_TO_ALL = [
    "find",
    "/",
    "(",
    "-path",
    "/proc",
    "-o",
    "-path",
    "/sys",
    ")",
    "-prune",
    "-o",
    "(",
    "-type",
    "d",
    "-o",
    "-type",
    "f",
    ")",
    "-perm",
    "-o+w",
    "-print0",
]


class OtherUser:
    name = "another user"
    confines_signals = True

    def __init__(self, view: View, workspace: str) -> None:
        if os.getuid() != 0:
            raise OSError("only root can change to another user")
        self._passages = {folder for root in view.roots for folder in root.parents}
        self._roots = view.roots
        for secret in view.hidden:
            self._close(secret)
        for folder in sorted(self._passages):  # an interpreter may live in root's home
            if not folder.stat().st_mode & stat.S_IXOTH:
                self._close(folder)
        for path in subprocess.run(_OPEN_TO_ALL, capture_output=True).stdout.split(b"\0")[:-1]:
            _chmod(Path(os.fsdecode(path)), remove=stat.S_IWOTH | stat.S_IROTH)
        os.chmod(workspace, 0o711)

    def _close(self, path: Path) -> None:
        """Close a path to other users, but for the way through it to the libraries."""
        if path in self._passages:
            for entry in path.iterdir():
                if not entry.is_symlink() and entry not in self._roots:
                    self._close(entry)
            _chmod(path, remove=stat.S_IRWXO, add=stat.S_IXOTH)
        else:
            _chmod(path, remove=stat.S_IRWXO)

    def enter(self) -> None:
        uid = _FIRST_UID + os.getpid() % _UIDS  # calls that run side by side differ
        os.chmod(os.pardir, 0o711)
        os.chown(os.curdir, uid, uid)
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)


def _chmod(path: Path, remove: int, add: int = 0) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    try:
        if mode != mode & ~remove | add:
            path.chmod(mode & ~remove | add)
    except OSError as error:
        if error.errno != errno.EROFS or remove & stat.S_IXOTH:
            raise  # nobody can write to a read-only mount, but a secret on one stays readable
