"""What a worker is asked about one submission, and what it answers. It needs no shared disk."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.batch.adjustments import Adjustment
from autograder.batch.stored import Summary
from autograder.files import Files
from autograder.upload.snapshot import Snapshot


@dataclass(frozen=True)
class Task:
    upload: Snapshot
    submitted: datetime | None
    adjustment: Adjustment
    fingerprint: str
    record: bytes  # as stored by an earlier run
    last_upload: str  # the digest of the upload that that run graded
    keep: frozenset[str]  # problems whose stored verdicts stand, if they are of the same code
    rerun: bool  # the other problems' stored outputs are not to be used
    alone: bool  # nothing else is running, so calls that hit the wall-clock backstop try again


@dataclass(frozen=True)
class Failure:
    """The grader could not score a submission."""

    reason: str
    problems: dict[str, float | None] = field(default_factory=dict)  # what it could score
    override: float | None = None  # a final score set by staff
    rubrics: dict[str, str] = field(default_factory=dict)  # of the verdicts, by problem


@dataclass(frozen=True)
class Done:
    files: Files
    grade: Summary | Failure | None  # None if the submission has yet to be tried alone
