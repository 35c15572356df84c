"""Works out how steps ended from the files that their process left. None is to be trusted."""

import json
import os
import re
import shutil
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from autograder.limits import MB
from autograder.sandbox import protocol
from autograder.sandbox.protocol import Fault, Kind, Order, Output, Place
from autograder.sandbox.watch import Ending, progress

KILLED = "killed"
_TRACE_BYTES = _HEADING_BYTES = 2**20
_FRAME = re.compile(rf'File "(?:[^"]*/)?{protocol.STUDENT_PREFIX}([^"]+)", line (\d{{1,9}})')
_TOP_LEVEL_FRAME = re.compile(_FRAME.pattern + " in <module>")
_STOPPED = re.compile(protocol.STOPPED.decode() + "(exit|cpu|memory|output)\n")
_ENDED = re.compile(protocol.ENDED.decode() + r"(-?\d{1,3})\n")
_ALLOCATION_FAILED = re.compile(r"memory allocation|bad_alloc|cannot allocate memory", re.I)
_DISK_TROUBLE = re.compile(r"No space left|quota exceeded|disk is full|No usable temporary")
_LIMIT_SIGNALS = {"SIGPROF": Kind.CPU, "SIGXFSZ": Kind.OUTPUT}
_CRASHES = {
    # A process that may send no signal cannot abort in the usual way, and faults instead.
    "SIGSEGV": "a segmentation fault, or an abort",
    "SIGABRT": "an abort",
    "SIGKILL": KILLED,
}
# Were student code believed on these, it could pass its failure off as the grader's.
_HOST_ONLY = (Kind.GRADER, Kind.UNFINISHED, Kind.WALL, Kind.SKIPPED)


def read_outputs(folder: Path, order: Order, ending: Ending) -> list[Output]:
    """The outputs of the first steps, of one at least. Raises OSError for our own faults."""
    outputs = list(_replies(folder / protocol.REPLY, order))
    if ending.stopped_for:
        del outputs[ending.stopped_at :]
    unanswered = ending.status or ending.stopped_for or progress(folder).step >= len(outputs)
    if not outputs or (unanswered and len(outputs) < order.most_steps):
        outputs.append(_interrupted(folder, ending))
    _require_room(folder, order, outputs)
    return outputs


def _require_room(folder: Path, order: Order, outputs: list[Output]) -> None:
    """A failure that a full disk would explain is believed only if the disk has room."""
    faults = (fault for each in outputs for fault in [each.fault, *each.skipped] if fault)
    suspect = any(
        fault.kind in (Kind.EXIT, Kind.CRASH) or _DISK_TROUBLE.search(fault.detail)
        for fault in faults
    )
    if shutil.disk_usage(folder).free < (order.limits.output_mb if suspect else 1) * MB:
        raise OSError(f"the disk that holds {folder.parents[1]} is full")
    if suspect:
        (folder / "probe").write_bytes(bytes(MB))  # a quota shows only in this way


def _replies(path: Path, order: Order) -> Iterator[Output]:
    malformed = (ValueError, TypeError, LookupError, OverflowError, RecursionError)
    with suppress(FileNotFoundError, *malformed), open(path, "rb") as file:
        for _ in range(order.most_steps):
            heading = json.loads(_part(file, _HEADING_BYTES))
            output = Output.of(heading, _part(file, order.limits.result_mb * MB))
            if output.failed_by(*_HOST_ONLY):
                return
            yield output


def _part(file: BinaryIO, most_bytes: int) -> bytes:
    prefix = file.read(8)
    size = int.from_bytes(prefix, "little")
    if len(prefix) < 8 or size > most_bytes or len(part := file.read(size)) < size:
        raise ValueError("not a whole reply")
    return part


def _interrupted(folder: Path, ending: Ending) -> Output:
    printed = _tail(folder / protocol.PRINTS, protocol.PRINTED_BYTES)
    trace = _tail(folder / protocol.TRACE, _TRACE_BYTES)
    if (folder / protocol.REQUEST).stat().st_size and ending.stopped_for is not Kind.UNFINISHED:
        last_words = printed.strip().rpartition("\n")[2]
        raise OSError(f"the sandbox did not start: {last_words or 'it left no word of why'}")
    if ending.stopped_for:
        kind, detail = ending.stopped_for, ""
    else:
        kind, detail = _cause(ending.status, trace, printed)
    statement = _last_place(trace, _TOP_LEVEL_FRAME)
    cause = Fault(kind, place=statement) if statement else None
    return Output(
        fault=Fault(kind, detail, _last_place(trace, _FRAME), cause=cause), printed=printed
    )


def _cause(status: int, trace: str, printed: str) -> tuple[Kind, str]:
    if stopped := _STOPPED.search(trace):
        return Kind(stopped[1]), "os._exit()" if stopped[1] == Kind.EXIT else ""
    if copy_ended := _ENDED.search(trace):
        status = int(copy_ended[1])
    name = next((s.name for s in signal.Signals if s.value == -status), "")
    if name in _LIMIT_SIGNALS:
        return _LIMIT_SIGNALS[name], ""
    if _ALLOCATION_FAILED.search(printed):  # compiled solvers say so, and then abort
        return Kind.MEMORY, ""
    if name or "fatal" in trace.lower():
        return Kind.CRASH, _CRASHES.get(name, name or "a fatal error")
    return Kind.EXIT, f"an exit with status {status}"


def _last_place(trace: str, wanted: re.Pattern[str]) -> Place | None:
    """The innermost student line of the last dumped stack that has one."""
    frames = (wanted.search(stack) for stack in reversed(trace.split("most recent call first")))
    frame = next(filter(None, frames), None)
    return (frame[1], int(frame[2])) if frame else None


def _tail(path: Path, size: int) -> str:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return file.read(size).decode(errors="replace")
    return ""
