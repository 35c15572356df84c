"""Runs a command in a root of its own, where permissions can change without touching the machine.

Usage, as root and under `unshare --mount`: throwaway_root.py FOLDER UID DENIED COMMAND...
The machine's programs are mounted into FOLDER read-only. DENIED lists system calls, separated by
commas, that this "kernel" is to lack.
"""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pyseccomp


def mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True)


def lack(syscalls):
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in syscalls:
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), name)
    rules.load()


def enter(root):
    mount("--bind", root, root)
    programs = [
        "/usr/bin",
        "/usr/sbin",
        "/usr/lib",
        "/usr/lib64",
        "/bin",
        "/sbin",
        "/lib",
        "/lib64",
        "/etc",
    ]
    for path in map(Path, dict.fromkeys([*programs, sys.base_prefix, sys.prefix])):
        inside = root / path.relative_to("/")
        if path.is_symlink():
            inside.symlink_to(path.readlink())
        elif path.exists():
            inside.mkdir(parents=True, exist_ok=True)
            mount("--bind", "-o", "ro", path, inside)
    for folder in ("dev", "proc", "old"):
        (root / folder).mkdir()
    # Nodes of its own: a change to a mounted one would change the machine's.
    mount("-t", "tmpfs", "-o", "mode=755", "dev", root / "dev")
    for device, minor in (("null", 3), ("zero", 5), ("urandom", 9)):
        os.mknod(root / "dev" / device, stat.S_IFCHR, os.makedev(1, minor))
        os.chmod(root / "dev" / device, 0o666)
    mount("-t", "proc", "proc", root / "proc")
    os.chdir(root)
    subprocess.run(["pivot_root", ".", "old"], check=True)
    subprocess.run(["umount", "--lazy", "/old"], check=True)
    os.chdir("/")
    assert not os.listdir("/old")


if __name__ == "__main__":
    folder, uid, denied, *command = sys.argv[1:]
    enter(Path(folder))
    lack(filter(None, denied.split(",")))
    os.setgid(int(uid))
    os.setuid(int(uid))
    os.execv(command[0], command)
