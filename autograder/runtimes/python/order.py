"""What the sandbox is asked to do with a Python file."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.limits import Limits
from autograder.sandbox.protocol import Fault, Invocation, Order


class Source(NamedTuple):
    path: str  # in the upload
    cells: list[str]  # joined by line ends, they are the file; a script is one cell
    is_notebook: bool  # or is exported from one, so that all of IPython's syntax is allowed


@dataclass(frozen=True)
class Calls(Order):
    """The first step imports the file, and each further one makes a call."""

    guest = "autograder.runtimes.python.guest"

    module: str  # the student's
    functions: list[str]  # all that are graded
    sources: dict[str, Source]  # the student's, by the path under which each is imported
    provided: dict[str, bytes]  # the course's modules, compiled and marshalled, by import name
    refused: tuple[str, ...]  # modules that may not be imported
    calls: list[Invocation]
    data: dict[str, bytes] = field(default_factory=dict)  # files to read, by path in the upload
    # How earlier imports were stopped. The statements that they were in are left out this time.
    abandoned: list[Fault] = field(default_factory=list)

    @property
    def main(self) -> str:
        return f"{self.module}.py"

    @property
    def most_steps(self) -> int:
        return 1 + len(self.calls)

    def limits_at(self, step: int) -> Limits:
        if step == 0:
            return self.limits
        return replace(self.limits, cpu_seconds=self.calls[step - 1].cpu_seconds)
