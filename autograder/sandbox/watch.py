"""Watches a sandboxed process from outside, for the limits that it could evade from within."""

import math
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.limits import MB
from autograder.sandbox import protocol
from autograder.sandbox.launchers import Running, can_fork
from autograder.sandbox.protocol import Kind, Order
from autograder.sandbox.usage import address_space, family_of

POLL_SECONDS = 0.02
QUICK_POLL_SECONDS = 0.004  # where memory is short: it can be filled at gigabytes a second
SURVEY_SECONDS = 0.2  # between the costlier looks, at files and at child processes
GRACE_SECONDS = 0.2  # for a stopped step to say which line it was at
STARTUP_SECONDS = 120  # for a new interpreter to load its libraries
BLOCK_BYTES = 4096  # what even an empty file is charged, which bounds their number
LARGE_BYTES = 300 * MB  # a smaller call fits beside all the warm libraries, which are slow to load
_STEP = re.compile(protocol.STARTED + rb"(\d{1,9}) (\d{1,9})\n(Stack|Thread|Current thread)?")


@dataclass(frozen=True)
class Allowance:
    """What the grader can spare just now. Past it a step is unfinished, and has not failed."""

    deadline: float = math.inf  # of time.monotonic
    memory_bytes: float = math.inf


@dataclass(frozen=True)
class Ending:
    status: int
    stopped_for: Kind | None = None
    stopped_at: int = 0  # the step


class Progress(NamedTuple):
    step: int = -1
    pid: int = -1  # of the process that takes it
    timer_has_rung: bool = False  # which is what a dumped stack means, unless we asked for it


class Watch:
    def __init__(self, process: Running, folder: Path, order: Order, allowance: Allowance) -> None:
        self._process, self._folder = process, folder
        self._order, self._allowance = order, allowance
        self._step_started = self._surveyed = time.monotonic()
        self._step, self._step_pid = -1, process.pid
        self._cpu = self._cpu_before_step = 0.0

    def until_it_ends(self, when_large: Callable[[], None]) -> Ending:
        poll = QUICK_POLL_SECONDS if self._allowance.memory_bytes < math.inf else POLL_SECONDS
        while (status := self._process.wait(poll)) is None:
            if self._follow_steps().timer_has_rung:
                return self._stop(Kind.CPU, grace=POLL_SECONDS)
            growth = address_space(self._step_pid) - self._process.memory_at_start
            if growth > self._allowance.memory_bytes or time.monotonic() > self._allowance.deadline:
                return self._stop(Kind.UNFINISHED, grace=0)
            if growth > LARGE_BYTES:
                when_large()
            if time.monotonic() > self._surveyed + SURVEY_SECONDS and (limit := self._survey()):
                return self._stop(limit, GRACE_SECONDS)
        return Ending(status)

    def _follow_steps(self) -> Progress:
        now = progress(self._folder)
        if self._step < now.step < self._order.most_steps:
            self._step, self._step_pid, self._step_started = now.step, now.pid, time.monotonic()
            # Since the last survey, one thread cannot have used more than the clock.
            self._cpu_before_step = self._cpu + self._step_started - self._surveyed
        return now

    def _survey(self) -> Kind | None:
        """The limit that the step has passed, if any."""
        limits, now = self._order.limits_at(max(self._step, 0)), time.monotonic()
        self._cpu, self._surveyed = self._cpu + now - self._surveyed, now  # unless it is measured
        if self._step < 0:
            return Kind.WALL if now - self._step_started > STARTUP_SECONDS else None
        if _holds_more_than(self._folder / protocol.SCRATCH, limits.output_mb * MB):
            return Kind.OUTPUT
        if not (can_fork() or limits.processes or now - self._step_started > limits.cpu_seconds):
            return None  # a lone process cannot have used more than the clock
        family = family_of(self._process.pid, limits.processes)
        if family.children > max(limits.processes, 1):  # a call may run in a copy
            return Kind.PROCESSES
        if family.children_memory > limits.memory_mb * MB:
            return Kind.MEMORY
        self._cpu = family.cpu_seconds or self._cpu
        self._follow_steps()  # it may have moved on while it was being measured
        if family.cpu_seconds - self._cpu_before_step > limits.cpu_seconds + SURVEY_SECONDS:
            return Kind.CPU  # its own timer can be disarmed, and misses its children
        return Kind.WALL if now - self._step_started > limits.wall_seconds else None

    def _stop(self, reason: Kind, grace: float) -> Ending:
        self._process.terminate()
        status = self._process.wait(grace) if grace else None
        while status is None:
            self._process.kill()
            status = self._process.wait(GRACE_SECONDS)
        return Ending(status, reason, max(self._step, 0))


def progress(folder: Path) -> Progress:
    with suppress(FileNotFoundError), open(folder / protocol.TRACE, "rb", buffering=0) as trace:
        if found := _STEP.match(trace.read(50)):
            return Progress(int(found[1]), int(found[2]), bool(found[3]))
    return Progress()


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
