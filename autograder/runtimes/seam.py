"""What grading asks of a runtime. Arguments and values cross in wire format."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from autograder.sandbox.host import Sandbox
from autograder.sandbox.protocol import Fault, Invocation, Output, Place
from autograder.sandbox.watch import Allowance
from autograder.upload.unpack import Entry


class Program(Protocol):
    """A student's code for one problem."""

    source: str  # the digest of the student's files, with their names
    digest: str  # of that, and of all that the runtime puts beside it
    file_name: str  # of the main file, as it was uploaded
    notes: list[str]  # on how it was found and read

    @property
    def is_heavy(self) -> bool:
        """Whether its libraries alone take much of the memory that the grader can count on."""

    def run(self, calls: list[Invocation], sandbox: Sandbox, allowance: Allowance) -> list[Output]:
        """The outputs of the first calls; of one at least."""

    def upload(self) -> dict[str, bytes]:
        """The files that make it up, under names by which it would be found again."""

    def place(self, place: Place | None) -> str:
        """As the student would look for it."""

    def definition(self, function: str) -> Place | None:
        """Where the function that is graded under this name begins."""

    def excerpt(self, place: Place, before: int, after: int) -> list[tuple[int, str]]:
        """The student's own lines around a place, numbered as in `place`."""

    def could_hold(self, numbers: Sequence[float]) -> bool:
        """Whether all of these may have been written into the upload, and not worked out."""

    def advice(self, fault: Fault) -> str:
        """What this runtime can add to the story of a fault."""


class Runtime(Protocol):
    """Made from a bundle."""

    def code_among(self, entries: list[Entry]) -> list[Entry]:
        """The files that it may run."""

    def data_among(self, entries: list[Entry]) -> list[Entry]:
        """Any others whose contents can matter."""

    def warm_up(self, problem: str, sandbox: Sandbox) -> None:
        """Start to load what any program for this problem will need."""

    def programs(
        self, entries: list[Entry], functions: Mapping[str, Sequence[str]]
    ) -> Mapping[str, Program | str]:
        """For each problem, given its functions, the program or why there is none.

        Raises UploadError if the upload as a whole is refused.
        """
