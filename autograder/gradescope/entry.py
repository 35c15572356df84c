"""One upload with its metadata: turned away if it is one too many, or else graded."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from autograder.course.settings import Assignment
from autograder.grading.grader import Grader, Handed
from autograder.grading.result import Result
from autograder.policy import rate_limit
from autograder.policy.lateness import late_credit, with_late_policy
from autograder.policy.metadata import Metadata, Previous, number
from autograder.report.gradescope import results_of
from autograder.report.repeated import NOT_GRADED, repeated_results


@dataclass(frozen=True)
class Entry:
    result: Result | None  # None if the upload was turned away
    results: dict[str, Any]  # for results.json


def enter(
    grader: Grader,
    upload: Handed,
    metadata: Metadata | None,
    *,
    pictures: bool = True,
    deadline: float = math.inf,
) -> Entry:
    assignment = grader.bundle.assignment
    per_day = assignment.submissions_per_day
    counted = rate_limit.counted(metadata, per_day) if metadata and per_day else []
    earlier = metadata and rate_limit.standing(metadata)
    if metadata and earlier and per_day and len(counted) >= per_day:
        notice = (
            f"{NOT_GRADED}: the limit is {per_day} in 24 hours. You can submit again from "
            f"{counted[-per_day] + rate_limit.DAY:%Y-%m-%d %H:%M:%S %z}. Your previous results "
            "stand."
        )
        score = _score_of(earlier, assignment, metadata.due)
        return Entry(None, _with_ledger(repeated_results(earlier.results, score, notice), counted))

    result = grader.grade(upload, pictures=pictures, deadline=deadline)
    if not metadata:
        return Entry(result, results_of(result))
    result = with_late_policy(result, assignment, metadata.submitted, metadata.due)
    if not per_day:
        return Entry(result, results_of(result))
    if not result.failure:
        counted.append(metadata.submitted)
    return Entry(result, _with_ledger(results_of(result), counted))


def _with_ledger(results: dict[str, Any], counted: list[datetime]) -> dict[str, Any]:
    ledger = {rate_limit.LEDGER: [time.isoformat() for time in counted]}
    return results | {"extra_data": results["extra_data"] | ledger}


def _score_of(earlier: Previous, assignment: Assignment, due: datetime | None) -> float:
    """Where Gradescope has not kept it, it is worked out again from the tests."""
    if earlier.score is not None:
        return earlier.score
    earned = sum(number(test.get("score")) or 0 for test in earlier.results["tests"])
    return round(earned * late_credit(assignment, earlier.submitted, due), 4)
