"""What the sandbox is asked to do with a Python file."""

from dataclasses import dataclass, replace

from autograder.limits import Limits
from autograder.sandbox.protocol import Invocation, Order


@dataclass(frozen=True)
class Calls(Order):
    """The first step imports the file, and each further one makes a call."""

    guest = "autograder.runtimes.python.guest"

    module: str  # the student's
    sources: dict[str, list[str]]  # the cells of each student file; a .py file is one cell
    provided: dict[str, bytes]  # the course's modules, compiled and marshalled, by import name
    refused: tuple[str, ...]  # modules that may not be imported
    calls: list[Invocation]

    @property
    def most_steps(self) -> int:
        return 1 + len(self.calls)

    def limits_at(self, step: int) -> Limits:
        if step == 0:
            return self.limits
        return replace(self.limits, cpu_seconds=self.calls[step - 1].cpu_seconds)
