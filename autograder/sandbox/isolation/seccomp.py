"""The system calls that student code may make. All others fail.

Left out are the network, signals and tracing aimed at other processes, and every way to leave
something behind for a later call: file locks, attributes, shared memory, key rings.
"""

import ctypes
import errno
import os
import socket
import struct
import tempfile

from autograder.sandbox.isolation import linux

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    sendfile copy_file_range fsync fdatasync ftruncate fadvise64 recvfrom sendto
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 symlink symlinkat umask getsockname
    brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause
    restart_syscall alarm setitimer getitimer nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups
    wait4 waitid exit exit_group
""".split()
# These report success and do nothing: copying a file works, and no child leaves the process group.
_IGNORED = ["chmod", "fchmod", "fchmodat", "utimensat", "setsid", "setpgid"]
_SIGNALLING = ("kill", "tgkill")
_STARTING = ("fork", "vfork", "execve")
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)  # duplicate; get and set flags
_IOCTL_COMMANDS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # ask; set flags
_CLONE_THREAD, _CLONE_NEW_NAMESPACES = 0x10000, 0x7E020000
_OWN_PID = 0x7A5C3E19  # a placeholder, so that the filter is compiled once and not for each call
_MODE_FILTER = 2


class SyscallFilter:
    def __init__(self, signals_are_confined: bool) -> None:
        self._programs = {
            processes: _compile(processes, any_signal=processes and signals_are_confined)
            for processes in (False, True)
        }

    def load(self, may_start_processes: bool) -> None:
        program = self._programs[may_start_processes]
        program = program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
        code = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
        linux.call("prctl", linux.PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0, label="seccomp")


def _compile(processes: bool, any_signal: bool) -> bytes:
    try:
        from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, resolve_syscall, system_arch
        from pyseccomp import SyscallFilter as Rules
    except RuntimeError as error:
        raise OSError("libseccomp is not installed") from error

    rules = Rules(ERRNO(errno.EPERM))

    def add(name: str, *conditions: Arg, action: int = ALLOW) -> None:
        if resolve_syscall(system_arch(), name) != -1:  # else newer than this libseccomp
            rules.add_rule(action, name, *conditions)

    for name in [*_ALLOWED, *(_STARTING if processes else ())]:
        add(name)
    for name in _IGNORED:
        add(name, action=ERRNO(0))
    for name in ("clone3", "fchmodat2", "listxattr"):  # callers then fall back, or do without
        add(name, action=ERRNO(errno.ENOSYS if name != "listxattr" else errno.ENOTSUP))
    for name in _SIGNALLING:
        add(name, *([] if any_signal else [Arg(0, EQ, _OWN_PID)]))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before version 3, Landlock lets a file that is opened for reading be truncated.
        for mask, value in ((os.O_TRUNC, 0), (os.O_WRONLY,) * 2, (os.O_RDWR,) * 2):
            add(name, Arg(flags, MASKED_EQ, mask, value))
    for name, commands in (("fcntl", _FCNTL_COMMANDS), ("ioctl", _IOCTL_COMMANDS)):
        for command in commands:
            add(name, Arg(1, EQ, command))
    required = 0 if processes else _CLONE_THREAD
    add("clone", Arg(0, MASKED_EQ, _CLONE_NEW_NAMESPACES | required, required))
    add("prlimit64", Arg(0, EQ, 0))
    add("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
