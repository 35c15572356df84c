"""What goes into the sandbox and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

MB = 2**20
PRINTED_BYTES = 1000  # the end of what a call prints is kept
STUDENT_PREFIX = "submission/"  # marks student code in tracebacks
# Marks in the trace, among the tracebacks that are dumped there when a call is stopped.
STARTED, IMPORTED, STOPPED = b"started ", b"imported\n", b"stopped: "

# The files in a process's folder. Student code can open nothing there but the scratch folder.
REQUEST, REPLY, PRINTS, TRACE, SCRATCH = "request", "reply", "prints", "trace", "scratch"


@dataclass(frozen=True)
class Limits:
    """What one call may use."""

    cpu_seconds: float = 30
    memory_mb: int = 500
    output_mb: int = 64  # prints, and apart from them the scratch folder
    result_mb: int = 4
    processes: int = 0

    @property
    def wall_seconds(self) -> float:
        """The backstop for code that only waits; enough for a busy call on half a CPU."""
        return 3 * self.cpu_seconds + 2


class Invocation(NamedTuple):
    function: str
    arguments: bytes  # (driver or None, positional arguments), in wire format
    fields: tuple[str, ...]  # if any, the result is a record and these are read from it


@dataclass(frozen=True)
class Request:
    """Calls that may share a process: all of one student's file, and all visible or all not."""

    module: str  # the student's module
    sources: dict[str, list[str]]  # the cells of each student file; a .py file is one cell
    provided: dict[str, bytes]  # the course's modules, compiled and marshalled, by import name
    refused: tuple[str, ...]  # modules that may not be imported
    limits: Limits
    calls: list[Invocation]


@dataclass(frozen=True)
class SuiteRun:
    """A gradescope-utils suite to run. Each import of a test file, and each test, is a step."""

    limits: Limits
    source: dict[str, bytes]  # the suite's files with the student's
    uploaded: dict[str, bytes]
    test_files: list[str]
    done: list[str]  # tests to leave out, as "file:index"
    failure_prefix: str


Order = Request | SuiteRun
Step = Callable[[], "Outcome"]
MAX_STEPS = 10_000


def step_limit(order: Order) -> int:
    return len(order.calls) if isinstance(order, Request) else MAX_STEPS


class Kind(str, Enum):
    """How a call can go wrong."""

    SYNTAX = "syntax"
    NO_FUNCTION = "no_function"
    UNWRITTEN = "unwritten"
    EXCEPTION = "exception"
    REFUSED = "refused"
    EXIT = "exit"
    CRASH = "crash"
    MEMORY = "memory"
    CPU = "cpu"
    WALL = "wall"
    OUTPUT = "output"
    PROCESSES = "processes"
    RESULT = "result"
    DEADLINE = "deadline"
    SKIPPED = "skipped"
    GRADER = "grader"


Place = tuple[str, int]  # a student file and a line in it


@dataclass(frozen=True)
class Fault:
    kind: Kind
    detail: str = ""  # student code can choose this text
    place: Place | None = None
    importing: bool = False
    cause: "Fault | None" = None  # the skipped top-level statement behind a missing name

    def to_data(self) -> list[Any]:
        cause = self.cause and self.cause.to_data()
        return [self.kind.value, self.detail, self.place, self.importing, cause]

    @classmethod
    def from_data(cls, data: list[Any]) -> "Fault":
        kind, detail, place, importing, cause = data
        cause = None if cause is None else cls.from_data([*cause[:4], None])
        return cls(Kind(kind), str(detail)[:600], _place(place), importing is True, cause)


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    fault: Fault | None = None
    place: Place | None = None  # where the function returned
    skipped: list[Fault] = field(default_factory=list)  # top-level statements that failed
    printed: str = ""  # the end of what the call printed

    def to_data(self) -> list[Any]:
        fault = self.fault and self.fault.to_data()
        return [self.value, fault, self.place, [s.to_data() for s in self.skipped], self.printed]

    @classmethod
    def from_data(cls, data: list[Any]) -> "Outcome":
        value, fault, place, skipped, printed = data
        fault = None if fault is None else Fault.from_data(fault)
        skipped = [Fault.from_data(statement) for statement in skipped[:20]]
        return cls(value, fault, _place(place), skipped, str(printed)[-PRINTED_BYTES:])


def _place(data: Any) -> Place | None:
    return None if data is None else (str(data[0]), int(data[1]))
