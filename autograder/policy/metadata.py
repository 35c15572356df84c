"""Gradescope's submission_metadata.json."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.course.config import moment
from autograder.errors import StaffError


@dataclass(frozen=True)
class Previous:
    submitted: datetime
    score: float
    results: dict[str, Any]


@dataclass(frozen=True)
class Metadata:
    submitted: datetime
    due: datetime | None
    previous: list[Previous]  # oldest first, without those on which the grader failed


def read_metadata(path: Path) -> Metadata | None:
    """None if it gives no time of submission, without which no policy applies."""
    try:
        data = json.loads(path.read_bytes())
        if not data.get("created_at"):
            return None
        shared = _due(data)
        # An extension shows in a user's own dates. A group is held to the latest of its members'.
        dues = [_due(user) or shared for user in data.get("users") or ()]
        previous = [
            Previous(
                moment(each["submission_time"]),
                float(each.get("score") or 0),
                each.get("results") or {},
            )
            for each in data.get("previous_submissions") or ()
            if not _grader_failed(each)
        ]
        return Metadata(
            moment(data["created_at"]),
            max(filter(None, dues), default=shared),
            sorted(previous, key=lambda each: each.submitted),
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else error
        raise StaffError(f"{path} is not Gradescope's submission metadata: {reason}") from error


def _due(holder: dict[str, Any]) -> datetime | None:
    due = (holder.get("assignment") or {}).get("due_date")
    return moment(due) if due else None


def _grader_failed(entry: dict[str, Any]) -> bool:
    extra = (entry.get("results") or {}).get("extra_data") or {}
    return bool(entry.get("autograder_error") or extra.get("grader_fault"))
