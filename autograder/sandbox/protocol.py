"""What goes into the sandbox and what comes out."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, ClassVar, NamedTuple

from autograder.limits import Limits

PRINTED_BYTES = 1000  # the end of what a step prints is kept
MOST_REMARKS = 60
STUDENT_PREFIX = "submission/"  # marks student code in tracebacks
# Marks in the trace, among the tracebacks that are dumped there when a step is stopped.
STARTED, STOPPED, ENDED = b"started ", b"stopped: ", b"ended with "

# The files in a process's folder. Student code can open nothing there but the scratch folder.
REQUEST, REPLY, PRINTS, TRACE, SCRATCH = "request", "reply", "prints", "trace", "scratch"


class Invocation(NamedTuple):
    function: str
    arguments: bytes  # (driver or None, positional arguments), in wire format
    fields: tuple[str, ...]  # if any, the result is a record and these are read from it
    cpu_seconds: float


@dataclass(frozen=True)
class Order:
    """Work for one sandboxed process. Each runtime has its own kind."""

    guest: ClassVar[str]  # the module whose `run(order, steps)` carries it out
    limits: Limits

    @property
    def most_steps(self) -> int:
        raise NotImplementedError

    def limits_at(self, step: int) -> Limits:
        """A step may have less time than the others."""
        return self.limits


class Kind(str, Enum):
    """How a step can go wrong."""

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
    SKIPPED = "skipped"
    # These three are only remarks on top-level code.
    UNNEEDED = "unneeded"
    MAGIC = "magic"
    CHANGED = "changed"  # a name is set again; the cause has the place where it first was
    # These two are never the student's doing.
    UNFINISHED = "unfinished"  # stopped within its limits, for lack of time or of memory
    GRADER = "grader"


Place = tuple[str, int]  # a student file and a line in it


@dataclass(frozen=True)
class Fault:
    kind: Kind
    detail: str = ""  # student code can choose this text
    place: Place | None = None
    importing: bool = False
    cause: "Fault | None" = None  # the top-level statement behind it

    @property
    def is_ours(self) -> bool:
        return self.kind in (Kind.UNFINISHED, Kind.GRADER)

    def to_data(self) -> list[Any]:
        cause = self.cause and self.cause.to_data()
        return [self.kind.value, self.detail, self.place, self.importing, cause]

    @classmethod
    def from_data(cls, data: list[Any]) -> "Fault":
        kind, detail, place, importing, cause = data
        cause = None if cause is None else cls.from_data([*cause[:4], None])
        return cls(Kind(kind), str(detail)[:600], _place(place), importing is True, cause)


@dataclass(frozen=True)
class Output:
    """How a step ended."""

    value: bytes = b""  # in wire format, which takes far less memory than what it stands for
    fault: Fault | None = None
    place: Place | None = None  # where the function returned
    skipped: list[Fault] = field(default_factory=list)  # top-level code that failed, and remarks
    printed: str = ""  # the end of what the step printed

    @property
    def is_our_fault(self) -> bool:
        return bool(self.fault and self.fault.is_ours)

    def failed_by(self, *kinds: Kind) -> bool:
        return bool(self.fault and self.fault.kind in kinds)

    def heading(self) -> list[Any]:
        """All but the value, as plain data."""
        fault = self.fault and self.fault.to_data()
        return [fault, self.place, [each.to_data() for each in self.skipped], self.printed]

    @classmethod
    def of(cls, heading: list[Any], value: bytes) -> "Output":
        fault, place, skipped, printed = heading
        fault = None if fault is None else Fault.from_data(fault)
        skipped = [Fault.from_data(statement) for statement in skipped[:MOST_REMARKS]]
        return cls(value, fault, _place(place), skipped, str(printed)[-PRINTED_BYTES:])


def _place(data: Any) -> Place | None:
    return None if data is None else (str(data[0]), int(data[1]))
