"""What `batch` keeps of each submission, so that nothing is run or drawn twice.

Both files end up as they were written or count as absent: a damaged one is only more work.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from autograder.errors import StaffError
from autograder.files import digest

VERSION = 2  # of both files; raise it only together with a migration from the versions before
RECORD, SUMMARY = ".outputs", ".summary.json"
REPORTS = ("results.json", "report.html")
DAMAGE = (ValueError, TypeError, LookupError, AttributeError)


class CheckLine(NamedTuple):
    id: str
    title: str
    score: float
    max_score: float
    passed: bool


class Move(NamedTuple):
    """The last time that a score changed."""

    when: str
    old_score: float
    why: str


@dataclass(frozen=True)
class Summary:
    """A finished grade. It is written last, so the other files are whole if it is there."""

    fingerprint: str  # of the bundle, the upload and the adjustments; "" once it is out of date
    upload: str  # of the upload alone
    problems: dict[str, float]
    checks: list[CheckLine]
    mistakes: dict[str, str]  # the advice, by "problem: id"
    raw_score: float
    penalty: float
    score: float
    max_score: float
    notes: list[str]
    moved: Move | None = None
    setup: str = ""  # of the machine that made the calls
    reports: str = ""  # the digest of the REPORTS
    rubrics: dict[str, str] = field(default_factory=dict)  # of the verdicts, by problem

    def dumps(self) -> str:
        fields = asdict(self)
        return json.dumps({"version": VERSION, **fields, "checksum": _checksum(fields)})

    @classmethod
    def read(cls, folder: Path) -> "Summary | None":
        with suppress(FileNotFoundError, RecursionError, *DAMAGE):
            fields = json.loads((folder / SUMMARY).read_bytes())
            if known_version(fields.pop("version")) == 1:
                return _from_format_1(fields)
            if fields.pop("checksum") == _checksum(fields):
                return cls.of(fields)
        return None

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "Summary":
        checks = [CheckLine(*line) for line in fields["checks"]]
        moved = Move(*fields["moved"]) if fields["moved"] else None
        return replace(cls(**fields), checks=checks, moved=moved)


def _from_format_1(fields: dict[str, Any]) -> "Summary | None":
    """It has no checksum, and kept a number even where the grader had failed."""
    if fields.pop("grader_fault"):
        return None
    summary = Summary.of(fields)
    numbers = [summary.score, summary.penalty, *summary.problems.values()]
    numbers += [number for line in summary.checks for number in (line.score, line.max_score)]
    return summary if all(isinstance(number, int | float) for number in numbers) else None


def known_version(version: int) -> int:
    if version > VERSION:
        raise StaffError(
            f"the output folder is in format {version}, and this autograder reads up to format "
            f"{VERSION}. Use a newer autograder, or another folder."
        )
    return version


def _checksum(fields: dict[str, Any]) -> str:
    return digest(json.dumps(fields))
