"""Watches a sandboxed process from outside, for the limits that it could evade from within."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from autograder.sandbox import protocol
from autograder.sandbox.launchers import Running
from autograder.sandbox.protocol import MB, Kind, Order, step_limit

POLL_SECONDS = 0.1
GRACE_SECONDS = 0.5  # for a stopped call to say which line it was at
STARTUP_SECONDS = 60  # for a new interpreter to load its libraries
BLOCK_BYTES = 4096  # what even an empty file is charged, which bounds their number
_STEP_NUMBER = re.compile(protocol.STARTED + rb"(\d+)")


def supervise(
    process: Running, folder: Path, request: Order, seconds: float
) -> tuple[int, Kind | None]:
    """Wait at most `seconds` for the exit status. Also returns the limit that ended it, if any."""
    limits = request.limits
    started = call_started = time.monotonic()
    current, cpu, cpu_before = -1, 0.0, 0.0
    while (status := process.wait(POLL_SECONDS)) is None:
        now = time.monotonic()
        if current < (number := current_step(folder)) < step_limit(request):
            # A lone process has not been measured, but cannot have used more than the clock.
            current, call_started, cpu_before = number, now, max(cpu, now - started)
        reason = None
        if now - started > seconds:
            reason = Kind.DEADLINE
        elif now - call_started > limits.wall_seconds + STARTUP_SECONDS * (current < 0):
            reason = Kind.WALL
        elif _holds_more_than(folder / protocol.SCRATCH, limits.output_mb * MB):
            reason = Kind.OUTPUT
        elif current >= 0 and (limits.processes or now - call_started > limits.cpu_seconds):
            children, memory, cpu = _usage(process.pid, limits.processes)
            if children > limits.processes:
                reason = Kind.PROCESSES
            elif memory > limits.memory_mb * MB:
                reason = Kind.MEMORY
            elif cpu - cpu_before > limits.cpu_seconds:  # its own timer misses its children
                reason = Kind.CPU
        if reason:
            process.terminate()
            while (status := process.wait(GRACE_SECONDS)) is None:
                process.kill()
            return status, reason
    return status, None


def current_step(folder: Path) -> int:
    with suppress(FileNotFoundError), open(folder / protocol.TRACE, "rb") as trace:
        if found := _STEP_NUMBER.match(trace.read(20)):
            return int(found[1])
    return -1


def _holds_more_than(scratch: Path, room: int) -> bool:
    folders = [str(scratch)]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                room -= max(entry.stat(follow_symlinks=False).st_size, BLOCK_BYTES)
                if room < 0:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return False


def _usage(pid: int, allowed_children: int) -> tuple[int, int, float]:
    """The number of children, their memory, and the CPU seconds of the whole family."""
    import psutil

    count, memory, cpu = 0, 0, 0.0
    with suppress(psutil.Error):  # one of them has just ended; look again next time
        process = psutil.Process(pid)
        children = process.children(recursive=True) if allowed_children else []
        count = len(children)
        if count <= allowed_children:
            cpu = sum(sum(member.cpu_times()[:4]) for member in [process, *children])
            memory = sum(child.memory_full_info().uss for child in children)
    return count, memory, cpu
