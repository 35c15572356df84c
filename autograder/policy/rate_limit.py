"""The limit on graded submissions in any 24 hours.

Gradescope promises the results of the latest submission only, so it forgets on which of the older
ones the grader failed. Each result therefore carries a ledger of the submissions that count.
"""

from datetime import datetime, timedelta

from autograder.policy.metadata import Metadata, Previous
from autograder.times import moment

DAY = timedelta(days=1)
LEDGER = "graded_at"  # its key in the results' extra_data


def counted(metadata: Metadata, per_day: int) -> list[datetime]:
    """When the graded submissions of the last 24 hours were made, oldest first."""
    graded: list[datetime] = []
    for each in _earlier(metadata):
        if (ledger := (each.results.get("extra_data") or {}).get(LEDGER)) is not None:
            graded = sorted(map(moment, ledger))
        elif _has_grade(each) and len(_recent(graded, each.submitted)) < per_day:
            graded.append(each.submitted)  # one that was over the limit was turned away
    return _recent(graded, metadata.submitted)


def standing(metadata: Metadata) -> Previous | None:
    """The latest submission that has a grade."""
    return next(filter(_has_grade, reversed(_earlier(metadata))), None)


def _earlier(metadata: Metadata) -> list[Previous]:
    return [each for each in metadata.previous if each.submitted < metadata.submitted]


def _has_grade(previous: Previous) -> bool:
    """A 0 without results may be all that is left of a failure of the grader's."""
    return not previous.grader_failed and bool(previous.score or previous.results.get("tests"))


def _recent(times: list[datetime], now: datetime) -> list[datetime]:
    return [time for time in times if now - time < DAY]
