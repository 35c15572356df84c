"""What processes use of this machine."""

import ctypes
import mmap
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_M_ARENA_MAX = -8  # from glibc's malloc.h


class Family(NamedTuple):
    children: int = 0
    children_memory: int = 0
    cpu_seconds: float = 0  # of the parent and the children together


def own_memory(pid: int) -> int:
    """Resident bytes, less the libraries' files, which all processes share. 0 if it is unknown."""
    with suppress(OSError), open(f"/proc/{pid}/statm", "rb") as statm:
        _, resident, shared = statm.read().split()[:3]
        return (int(resident) - int(shared)) * mmap.PAGESIZE
    return 0


def address_space(pid: int) -> int:
    """Bytes that it has asked for, which it does before it fills them. 0 if it is unknown."""
    with suppress(OSError), open(f"/proc/{pid}/statm", "rb") as statm:
        return int(statm.read().split()[0]) * mmap.PAGESIZE
    return 0


def descendants(pid: int) -> list[int]:
    import psutil  # slow to import, and quick calls never need it

    with suppress(psutil.Error):
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    return []


def family_of(pid: int, children_measured: int) -> Family:
    """More children than `children_measured` are only counted."""
    import psutil

    children = descendants(pid)
    with suppress(psutil.Error):  # one of them has just ended; look again next time
        if len(children) <= max(children_measured, 1):
            members = [psutil.Process(each) for each in [pid, *children]]
            cpu_seconds = sum(sum(member.cpu_times()[:4]) for member in members)
            measured = members[1:] if children_measured else []
            memory = sum(child.memory_full_info().uss for child in measured)
            return Family(len(children), memory, cpu_seconds)
    return Family(len(children))


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed for lack of memory since it started."""
    with suppress(OSError):
        if found := re.search(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE):
            return int(found[1])
    return 0


def release_freed_memory() -> None:
    """glibc keeps it for later use, unless it is asked."""
    with suppress(AttributeError):  # it is another libc
        ctypes.CDLL(None).malloc_trim(0)


def share_one_heap() -> None:
    """Else each thread keeps freed memory of its own, which cannot be released."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
