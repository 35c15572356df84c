"""Holds a forked process to its limits by Linux's own means."""

import faulthandler
import gc
import os
import resource
import signal
import time
from contextlib import suppress

from autograder.limits import MB, Limits
from autograder.sandbox.guest import guards
from autograder.sandbox.isolation import Confinement, linux

_OPEN_FILES = 256
_SMALL_GROWTH = 50 * MB  # a copy may come to double it
_WORTH_KEEPING_SECONDS = 0.3  # work that took longer is not repeated for each call, however large


class KernelLimits:
    can_fork = True

    def __init__(self, confinement: Confinement | None, limits: Limits, trace: int) -> None:
        self._confinement = confinement
        self._status = os.open("/proc/self/stat", os.O_RDONLY)  # out of reach once confined
        _, address_space, self._resident_at_first = self._usage()
        _limit(resource.RLIMIT_AS, address_space + limits.memory_mb * MB, "memory")
        _limit(resource.RLIMIT_FSIZE, limits.output_mb * MB, "file size")
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES, "open files")
        _limit(resource.RLIMIT_CORE, 0, "core size")
        # These dump the running line, even from inside C code. The process then ends by the same
        # signal if it may send one, and else by the grader's hand.
        for number in (signal.SIGPROF, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
            faulthandler.register(number, trace, chain=True)
        linux.prctl(linux.PR_SET_CHILD_SUBREAPER, 1)  # orphans stay where the watch counts them
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as adjustment:
            adjustment.write("1000")  # short of memory, the kernel takes this and not the grader
        if confinement:
            confinement.enter(limits.processes > 0)
        else:
            linux.die_with_parent()

    def start_clock(self, cpu_seconds: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)

    def is_cheap_to_copy(self) -> bool:
        threads, _, resident = self._usage()
        is_small = resident - self._resident_at_first < _SMALL_GROWTH
        return threads == 1 and (is_small or time.process_time() > _WORTH_KEEPING_SECONDS)

    def fork(self) -> int:
        # From now on only the copies answer the grader's signal, so that two dumps never mix.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        if signal.SIGTERM in signal.sigpending():
            guards.real_exit(0)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # else the copy's status could be lost
        gc.freeze()  # else the copy's first collection copies every page that holds an object
        pid = guards.real_fork()
        if pid == 0:
            linux.die_with_parent()
            self.narrow()
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        return pid

    def narrow(self) -> None:
        if self._confinement:
            self._confinement.narrow()

    def _usage(self) -> tuple[int, int, int]:
        """Threads, and bytes of address space and of resident memory."""
        fields = os.pread(self._status, 4096, 0).rpartition(b")")[2].split()
        return int(fields[17]), int(fields[20]), int(fields[21]) * resource.getpagesize()


def _limit(which: int, wanted: int, name: str) -> None:
    ceiling = resource.getrlimit(which)[1]
    if ceiling != resource.RLIM_INFINITY and ceiling < wanted:
        raise OSError(f"this machine's limit on {name} (ulimit) is lower than the course's")
    resource.setrlimit(which, (wanted, wanted))
