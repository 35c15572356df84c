"""Gradescope's submission_metadata.json."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.errors import StaffError
from autograder.times import moment


@dataclass(frozen=True)
class Previous:
    submitted: datetime
    score: float | None
    results: dict[str, Any]  # only the latest submission is sure to have them
    grader_failed: bool


@dataclass(frozen=True)
class Metadata:
    submitted: datetime
    due: datetime | None
    previous: list[Previous]  # oldest first


def read_metadata(path: Path) -> Metadata | None:
    """None if it gives no time of submission, without which no policy applies."""
    try:
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict):
            raise ValueError("it does not hold a JSON object")
        if not data.get("created_at"):
            return None
        shared = _due(data)
        # An extension shows in a user's own dates. A group is held to the latest of its members'.
        dues = [_due(user) or shared for user in data.get("users") or ()]
        previous = [_previous(each) for each in data.get("previous_submissions") or ()]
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


def number(value: Any) -> float | None:
    """Gradescope hands a score back as a number, as a string or as null."""
    with suppress(TypeError, ValueError):
        if math.isfinite(found := float(value)):
            return found
    return None


def _previous(entry: dict[str, Any]) -> Previous:
    results = entry.get("results") or {}
    failed = entry.get("autograder_error") or (results.get("extra_data") or {}).get("grader_fault")
    scores = (number(holder.get("score")) for holder in (entry, results))
    score = next((each for each in scores if each is not None), None)
    return Previous(moment(entry["submission_time"]), score, results, bool(failed))
