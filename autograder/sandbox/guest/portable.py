"""Calls in a newly started interpreter, for systems without `fork` and resource limits."""

import faulthandler
import math
import os
import sys
import threading
import time

import psutil

from autograder.limits import MB, Limits
from autograder.sandbox.guest import guards
from autograder.sandbox.guest.main import serve
from autograder.sandbox.preload import preload
from autograder.sandbox.protocol import Kind

POLL_SECONDS = 0.02


def main(folder: str, libraries: list[str]) -> None:
    preload(libraries)  # outside the limits, as in the fork server
    serve(folder, _Watchdog)


class _Watchdog:
    can_fork = False

    def __init__(self, limits: Limits, trace: int) -> None:
        self._limits, self._trace = limits, trace
        self._process = psutil.Process()
        self._memory_limit = self._memory() + limits.memory_mb * MB
        self._cpu_limit = self._next_dump = math.inf
        threading.Thread(target=self._watch, daemon=True).start()

    def start_clock(self, cpu_seconds: float) -> None:
        self._cpu_limit = time.process_time() + (cpu_seconds or math.inf)
        self._next_dump = time.monotonic() + 1

    def is_cheap_to_copy(self) -> bool:
        return False

    def fork(self) -> int:
        raise OSError("this system cannot fork")

    def narrow(self) -> None:
        """There is no filter here."""

    def _memory(self) -> int:
        # macOS reserves address space lavishly, so only resident memory means anything there.
        usage = self._process.memory_info()
        return int(usage.rss if sys.platform == "darwin" else usage.vms)

    def _watch(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            if time.process_time() > self._cpu_limit:
                guards.stop(Kind.CPU, self._trace)
            if self._memory() > self._memory_limit:
                guards.stop(Kind.MEMORY, self._trace)
            if os.fstat(1).st_size > self._limits.output_mb * MB:
                guards.stop(Kind.OUTPUT, self._trace)
            if time.monotonic() > self._next_dump:  # a kill from outside gives no time to say where
                os.write(self._trace, b"still running\n")
                faulthandler.dump_traceback(self._trace)
                self._next_dump += 1
