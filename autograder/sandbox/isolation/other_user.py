"""Guards files by running as another user. It changes permissions: for containers only."""

import os
import stat
import subprocess
from collections.abc import Callable
from pathlib import Path

from autograder.sandbox.isolation.view import View

_FIRST_UID, _UIDS = 20000, 40000  # under 65536, which is all that some containers map
_OPEN_TO_ALL = """
    find / ( -path /proc -o -path /sys ) -prune -o ( -type d -o -type f ) -perm -o+w -print0
""".split()


class OtherUser:
    name = "another user"
    confines_signals = True

    def __init__(self, view: View, workspace: str) -> None:
        if os.getuid() != 0:
            raise OSError("only root can change to another user")
        self.confines_links = _links_need_ownership()
        self._passages = {folder for root in view.roots for folder in root.parents}
        self._roots = view.roots
        for secret in view.hidden:
            self._close(secret, _chmod)
        for folder in sorted(self._passages):  # an interpreter may live in root's home
            if not folder.stat().st_mode & stat.S_IXOTH:
                self._close(folder, _chmod_unless_read_only)
        found = subprocess.run(_OPEN_TO_ALL, capture_output=True).stdout.split(b"\0")[:-1]
        for path in (Path(os.fsdecode(name)) for name in found):
            if path.is_dir() or path.is_file():  # find takes a device mounted on a file for a file
                _chmod_unless_read_only(path, stat.S_IWOTH | stat.S_IROTH, 0)
        os.chmod(workspace, 0o711)

    def _close(self, path: Path, chmod: Callable[[Path, int, int], None]) -> None:
        """Close a path to other users, but for the way through it to the libraries."""
        if path in self._passages:
            for entry in path.iterdir():
                if not entry.is_symlink() and entry not in self._roots:
                    self._close(entry, chmod)
        chmod(path, stat.S_IRWXO, stat.S_IXOTH * (path in self._passages))

    def enter(self) -> None:
        uid = _FIRST_UID + os.getpid() % _UIDS  # calls that run side by side differ
        os.chmod(os.pardir, 0o711)
        os.chown(os.curdir, uid, uid)
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)


def _links_need_ownership() -> bool:
    try:
        return Path("/proc/sys/fs/protected_hardlinks").read_text().strip() == "1"
    except OSError:
        return False


def _chmod(path: Path, remove: int, add: int) -> None:
    path.chmod(stat.S_IMODE(path.stat().st_mode) & ~remove | add)


def _chmod_unless_read_only(path: Path, remove: int, add: int) -> None:
    if not os.statvfs(path).f_flag & os.ST_RDONLY:
        _chmod(path, remove, add)
