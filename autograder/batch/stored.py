"""What `batch` keeps of each submission, so that nothing is run or drawn twice."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder import wire
from autograder.errors import StaffError
from autograder.grading.attempt import Outcomes
from autograder.sandbox.protocol import Outcome

VERSION = 1  # of both files; raise it only together with a migration from the versions before
OUTPUTS, SUMMARY = ".outputs", ".summary.json"


@dataclass
class Outputs:
    outcomes: Outcomes = field(default_factory=dict)
    retried: list[str] = field(default_factory=list)  # calls that have had their second try
    # Verdicts and pictures. Their keys cover the engine's code, so no other release reads them.
    derived: dict[str, Any] = field(default_factory=dict)

    def dumps(self) -> bytes:
        outcomes = {key: outcome.to_data() for key, outcome in self.outcomes.items()}
        return wire.dumps(vars(self) | {"version": VERSION, "outcomes": outcomes})

    @classmethod
    def loads(cls, data: bytes) -> "Outputs":
        try:
            stored = _of_our_version(wire.loads(data, trusted=True))
        except ValueError:  # absent or damaged, so the calls are made again
            return cls()
        outcomes = {key: Outcome.from_data(data) for key, data in stored["outcomes"].items()}
        return cls(outcomes, stored["retried"], stored["derived"])


@dataclass(frozen=True)
class Summary:
    """A finished grade. It is written last, so the other files are whole if it is there."""

    fingerprint: str  # of the course, the upload and the adjustments together
    upload: str  # of the upload alone
    problems: dict[str, float]
    checks: list[list[Any]]  # id, title, score, max_score, passed
    mistakes: dict[str, str]  # the advice, by "problem: id"
    raw_score: float
    penalty: float
    score: float
    max_score: float
    notes: list[str]
    grader_fault: bool
    moved: list[Any] = field(default_factory=list)  # when it last moved, from what score, and why

    def dumps(self) -> str:
        return json.dumps({"version": VERSION} | vars(self))

    @classmethod
    def read(cls, folder: Path) -> "Summary | None":
        try:
            return cls(**_of_our_version(json.loads((folder / SUMMARY).read_bytes())))
        except (FileNotFoundError, ValueError):
            return None


def _of_our_version(stored: dict[str, Any]) -> dict[str, Any]:
    if (version := stored.pop("version")) != VERSION:
        raise StaffError(
            f"the output folder is in format {version}, and this autograder reads format "
            f"{VERSION}. Use a newer autograder, or another folder."
        )
    return stored
