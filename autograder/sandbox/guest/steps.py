"""Takes an order's steps, each under its own limits, and writes down how each ended."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from autograder.limits import MB, Limits
from autograder.sandbox import protocol
from autograder.sandbox.guest import guards
from autograder.sandbox.protocol import Fault, Kind, Order, Output

Step = Callable[[], Output]
_REPLIES_AT_ONCE = 8 * MB  # the grader reads a process's replies into memory together


class Restraint(Protocol):
    """What holds a process to its limits."""

    can_fork: bool

    def start_clock(self, cpu_seconds: float) -> None: ...

    def is_cheap_to_copy(self) -> bool:
        """Whether a fork would be a true copy, and a small one."""

    def fork(self) -> int:
        """Like os.fork, but the copy can start nothing in turn."""

    def narrow(self) -> None:
        """Give up forking."""


class Steps:
    def __init__(
        self, order: Order, restraint: Restraint, reply: int, prints: int, trace: int
    ) -> None:
        self.restraint = restraint
        self._order, self._reply, self._prints, self._trace = order, reply, prints, trace
        self._number = 0

    def have_room(self) -> bool:
        """Whether this process should take another. If not, the grader starts the next one."""
        limits = self._order.limits
        room = min(_REPLIES_AT_ONCE, (limits.output_mb - limits.result_mb) * MB)
        return self._replied() < room

    def take(self, step: Step) -> Output:
        limits = self._order.limits_at(self._number)
        for log in (self._prints, self._trace):
            os.ftruncate(log, 0)
        os.write(self._trace, b"%s%d %d\n" % (protocol.STARTED, self._number, os.getpid()))
        self._number += 1
        self.restraint.start_clock(limits.cpu_seconds)
        output = step()
        self.restraint.start_clock(0)
        output = self._within_limits(replace(output, printed=self._last_prints()), limits)
        with open(self._reply, "wb", closefd=False) as file:
            for part in (json.dumps(output.heading()).encode(), output.value):
                file.write(len(part).to_bytes(8, "little") + part)
        return output

    def take_in_a_copy(self, step: Step) -> bool:
        """Nothing that the step does to memory outlasts it. False if it ended its process."""
        before = self._replied()
        if (pid := self.restraint.fork()) == 0:
            try:
                self.take(step)
                guards.real_exit(0)
            finally:
                guards.real_exit(1)
        self._number += 1
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status or self._replied() == before:
            os.write(self._trace, b"%s%d\n" % (protocol.ENDED, status))
            return False
        return True

    def _replied(self) -> int:
        return os.fstat(self._reply).st_size

    def _within_limits(self, output: Output, limits: Limits) -> Output:
        if len(output.value) > limits.result_mb * MB:
            fault = Fault(Kind.RESULT, f"{len(output.value) / MB:.1f} MB", output.place)
        elif os.fstat(self._prints).st_size >= limits.output_mb * MB:
            fault = Fault(Kind.OUTPUT, "", output.fault.place if output.fault else output.place)
        else:
            return output
        return replace(output, value=b"", fault=fault)

    def _last_prints(self) -> str:
        for stream in (sys.__stdout__, sys.__stderr__):
            with suppress(OSError, ValueError):  # it is past the limit, or closed
                if stream:
                    stream.flush()
        end = os.fstat(self._prints).st_size
        os.lseek(self._prints, max(0, end - protocol.PRINTED_BYTES), os.SEEK_SET)
        return os.read(self._prints, protocol.PRINTED_BYTES).decode(errors="replace")
