"""Calls in a newly started interpreter, for systems without `fork` and resource limits."""

import faulthandler
import math
import os
import sys
import threading
import time
from collections.abc import Callable

import psutil

from autograder.sandbox.guest import guards
from autograder.sandbox.guest.main import serve
from autograder.sandbox.preload import preload
from autograder.sandbox.protocol import MB, Kind, Limits

POLL_SECONDS = 0.02


def main(folder: str, libraries: list[str]) -> None:
    preload(libraries)  # outside the limits, as in the fork server
    serve(folder, _start_watchdog)


def _start_watchdog(limits: Limits, trace: int) -> Callable[[], None]:
    process = psutil.Process()
    cpu_limit = next_dump = math.inf

    def memory() -> int:
        # macOS reserves address space lavishly, so only resident memory means anything there.
        usage = process.memory_info()
        return int(usage.rss if sys.platform == "darwin" else usage.vms)

    def restart_clock() -> None:
        nonlocal cpu_limit, next_dump
        cpu_limit, next_dump = time.process_time() + limits.cpu_seconds, time.monotonic() + 1

    def watch() -> None:
        nonlocal next_dump
        while True:
            time.sleep(POLL_SECONDS)
            if time.process_time() > cpu_limit:
                guards.stop(Kind.CPU, trace)
            if memory() > memory_limit:
                guards.stop(Kind.MEMORY, trace)
            if os.fstat(1).st_size > limits.output_mb * MB:
                guards.stop(Kind.OUTPUT, trace)
            if time.monotonic() > next_dump:  # a kill from outside gives no chance to say where
                faulthandler.dump_traceback(trace)
                next_dump += 1

    memory_limit = memory() + limits.memory_mb * MB
    threading.Thread(target=watch, daemon=True).start()
    return restart_clock
