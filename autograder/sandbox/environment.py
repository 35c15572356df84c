"""What student code gets of this machine: a few variables, and the folders that Python needs."""

import os
import sys

from autograder.installation import LIBRARY_SETTINGS, library_folders

_NEEDED_TO_START = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")
_SYSTEM_PATHS = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/bin /usr/local/lib /etc/alternatives
    /etc/ld.so.cache /usr/share/fonts /usr/share/zoneinfo /sys/devices/system/cpu
    /etc/mime.types /dev/urandom /dev/zero
""".split()


def guest_environment() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ},
        **LIBRARY_SETTINGS,
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "USER": "student",  # the list of users is out of reach
        "MALLOC_ARENA_MAX": "1",  # each arena would reserve 64 MB of the call's address space
        # Keep freed memory for the next array: fresh pages cost more than most arithmetic on them.
        "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
        "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
        "PYTHONBREAKPOINT": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


def readable_paths() -> list[str]:
    installation = [
        os.path.join(prefix, part)
        for prefix in (sys.prefix, sys.base_prefix)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    return list(filter(os.path.exists, [*_SYSTEM_PATHS, *installation, *library_folders()]))
