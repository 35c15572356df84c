"""The system calls that student code may make. All others fail.

Left out are the network, signals and tracing aimed at other processes, and every way to leave
something behind for a later call: file locks, attributes, shared memory, key rings.

A process that may not start programs can still fork, since that gives each call a copy of the
imported file. Each copy then narrows its own filter.
"""

import ctypes
import errno
import os
import signal
import socket
import struct
from functools import partial
from typing import Any

from autograder.sandbox.isolation import linux

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    sendfile copy_file_range fsync fdatasync ftruncate fadvise64 recvfrom sendto
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 symlink symlinkat umask getsockname
    brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending
    sigaltstack pause restart_syscall alarm setitimer getitimer nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups
    wait4 waitid exit exit_group
""".split()
# These report success and do nothing: copying or locking a file works, and no child leaves the
# process group.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utimensat flock setsid setpgid
    setpriority sched_setaffinity
""".split()
_LINKING = ("link", "linkat")
_SIGNALLING = ("kill", "tgkill")
_STARTING = ("fork", "vfork", "execve")
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 36, 1030)  # duplicate; get and set flags; ask about locks
_FCNTL_LOCKING = (6, 7, 37, 38)  # ignored, as flock is
_IOCTL_COMMANDS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # ask; set flags
_CLONE_THREAD, _CLONE_NEW_NAMESPACES = 0x10000, 0x7E020000
_OWN_PID = 0x7A5C3E19  # a placeholder, so that the filter is compiled once and not for each call
_MODE_FILTER = 2


class SyscallFilter:
    def __init__(self, signals_are_confined: bool, links_are_confined: bool) -> None:
        self._programs = {
            processes: _allow_list(
                processes, processes and signals_are_confined, links_are_confined
            )
            for processes in (False, True)
        }
        self._narrowing = _narrowing()

    def load(self, may_start_processes: bool) -> None:
        program = self._programs[may_start_processes]
        _load(program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid())))

    def narrow(self) -> None:
        _load(self._narrowing)


def _load(program: bytes) -> None:
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    linux.call("prctl", linux.PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0, label="seccomp")


def _allow_list(processes: bool, any_signal: bool, links: bool) -> bytes:
    seccomp = _library()
    Arg, EQ, MASKED_EQ, ERRNO = seccomp.Arg, seccomp.EQ, seccomp.MASKED_EQ, seccomp.ERRNO
    rules = seccomp.SyscallFilter(ERRNO(errno.EPERM))
    allow = partial(_add, rules, seccomp.ALLOW)
    for name in [*_ALLOWED, *(_STARTING if processes else ())]:
        allow(name)
    for name in _IGNORED:
        _add(rules, ERRNO(0), name)
    for command in _FCNTL_LOCKING:
        _add(rules, ERRNO(0), "fcntl", Arg(1, EQ, command))
    for name in _LINKING:
        _add(rules, seccomp.ALLOW if links else ERRNO(errno.ENOSYS), name)
    for name in ("clone3", "fchmodat2"):  # callers then fall back
        _add(rules, ERRNO(errno.ENOSYS), name)
    for name in ("listxattr", "llistxattr", "flistxattr", "fallocate"):
        _add(rules, ERRNO(errno.ENOTSUP), name)
    for name in _SIGNALLING:
        allow(name, *([] if any_signal else [Arg(0, EQ, _OWN_PID)]))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before version 3, Landlock lets a file that is opened for reading be truncated.
        for mask, value in ((os.O_TRUNC, 0), (os.O_WRONLY,) * 2, (os.O_RDWR,) * 2):
            allow(name, Arg(flags, MASKED_EQ, mask, value))
    for name, commands in (("fcntl", _FCNTL_COMMANDS), ("ioctl", _IOCTL_COMMANDS)):
        for command in commands:
            allow(name, Arg(1, EQ, command))
    allow("clone", Arg(0, MASKED_EQ, _CLONE_NEW_NAMESPACES, 0))
    allow("prctl", Arg(0, EQ, linux.PR_SET_SECCOMP))
    allow("prctl", Arg(0, EQ, linux.PR_SET_PDEATHSIG), Arg(1, EQ, signal.SIGKILL))
    allow("getpriority", Arg(0, EQ, os.PRIO_PROCESS), Arg(1, EQ, 0))
    allow("prlimit64", Arg(0, EQ, 0))
    allow("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    return _exported(rules)


def _narrowing() -> bytes:
    seccomp = _library()
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse = partial(_add, rules, seccomp.ERRNO(errno.EPERM))
    refuse("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    for name in _SIGNALLING:  # the first filter lets them through to the process that was copied
        refuse(name)
    return _exported(rules)


def _library() -> Any:
    try:
        import pyseccomp
    except RuntimeError as error:
        raise OSError("libseccomp is not installed") from error
    return pyseccomp


def _add(rules: Any, action: int, name: str, *conditions: Any) -> None:
    seccomp = _library()
    if seccomp.resolve_syscall(seccomp.system_arch(), name) != -1:  # else newer than libseccomp
        rules.add_rule(action, name, *conditions)


def _exported(rules: Any) -> bytes:
    # Conda's Python has no os.memfd_create. A filter is far smaller than a pipe's buffer.
    reader, writer = os.pipe()
    with open(reader, "rb") as source:
        with open(writer, "wb") as sink:
            rules.export_bpf(sink)
        return source.read()
