"""Works out how calls ended from the files that their process left. None is to be trusted."""

import os
import re
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder import wire
from autograder.sandbox import protocol
from autograder.sandbox.protocol import MB, Fault, Kind, Order, Outcome, Place, Request, step_limit
from autograder.sandbox.watch import current_step

_TRACE_BYTES = 65536
_FRAME = re.compile(rf'File "(?:[^"]*/)?{protocol.STUDENT_PREFIX}([^"]+)", line (\d{{1,9}})')
_STOPPED = re.compile(protocol.STOPPED.decode() + "(exit|cpu|memory|output)\n")
_ALLOCATION_FAILED = re.compile(r"memory allocation|bad_alloc|cannot allocate memory", re.I)
_LIMIT_SIGNALS = {"SIGPROF": Kind.CPU, "SIGXFSZ": Kind.OUTPUT}
_CRASHES = {"SIGSEGV": "a segmentation fault, SIGSEGV", "SIGABRT": "an abort", "SIGKILL": "killed"}
# Were student code believed on these, it could pass its failure off as the grader's.
_HOST_ONLY = (Kind.GRADER, Kind.DEADLINE, Kind.WALL, Kind.SKIPPED)


def read_outcomes(
    folder: Path, request: Order, status: int, stopped_for: Kind | None
) -> list[Outcome]:
    """The outcomes of the first calls; of one at least."""
    outcomes = list(_replies(folder / protocol.REPLY, request))
    unanswered = status or stopped_for or current_step(folder) == len(outcomes)
    if not outcomes or (unanswered and len(outcomes) < step_limit(request)):
        outcomes.append(_interrupted(folder, status, stopped_for))
    if not isinstance(request, Request):
        return outcomes
    # Earlier calls may have used up memory or corrupted it, so only a first call is blamed.
    for index, outcome in enumerate(outcomes):
        if index and outcome.fault and outcome.fault.kind in (Kind.MEMORY, Kind.CRASH):
            return outcomes[:index]
    return outcomes


def _replies(path: Path, request: Order) -> Iterator[Outcome]:
    malformed = (ValueError, TypeError, LookupError, OverflowError, RecursionError)
    with suppress(FileNotFoundError, *malformed), open(path, "rb") as file:
        for _ in range(step_limit(request)):
            size = min(int.from_bytes(file.read(8), "little"), request.limits.result_mb * MB)
            outcome = Outcome.from_data(wire.loads(file.read(size)))
            if outcome.fault and outcome.fault.kind in _HOST_ONLY:
                return
            yield outcome


def _interrupted(folder: Path, status: int, stopped_for: Kind | None) -> Outcome:
    printed = _tail(folder / protocol.PRINTS, protocol.PRINTED_BYTES)
    trace = _tail(folder / protocol.TRACE, _TRACE_BYTES)
    if (folder / protocol.REQUEST).stat().st_size and stopped_for is not Kind.DEADLINE:
        return Outcome(fault=Fault(Kind.GRADER, f"The sandbox did not start: {printed}"))
    kind, detail = (stopped_for, "") if stopped_for else _cause(status, trace, printed)
    importing = (
        trace.startswith(protocol.STARTED.decode()) and protocol.IMPORTED.decode() not in trace
    )
    return Outcome(fault=Fault(kind, detail, _last_place(trace), importing), printed=printed)


def _cause(status: int, trace: str, printed: str) -> tuple[Kind, str]:
    if stopped := _STOPPED.search(trace):
        return Kind(stopped[1]), "os._exit()" if stopped[1] == Kind.EXIT else ""
    name = next((s.name for s in signal.Signals if s.value == -status), "")
    if name in _LIMIT_SIGNALS:
        return _LIMIT_SIGNALS[name], ""
    if _ALLOCATION_FAILED.search(printed):  # compiled solvers say so, and then abort
        return Kind.MEMORY, ""
    if name or "fatal" in trace.lower():
        return Kind.CRASH, _CRASHES.get(name, name or "a fatal error")
    return Kind.EXIT, f"an exit with status {status}"


def _last_place(trace: str) -> Place | None:
    """The innermost student line of the last dumped stack that has one."""
    frames = (_FRAME.search(stack) for stack in reversed(trace.split("most recent call first")))
    frame = next(filter(None, frames), None)
    return (frame[1], int(frame[2])) if frame else None


def _tail(path: Path, size: int) -> str:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return file.read(size).decode(errors="replace")
    return ""
