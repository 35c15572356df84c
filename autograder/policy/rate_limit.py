"""The limit on graded submissions in any 24 hours."""

from datetime import datetime, timedelta
from typing import Any

from autograder.policy.metadata import Metadata

_DAY = timedelta(days=1)
_NOTICE = "This submission was not graded"


def results_if_over_limit(metadata: Metadata, per_day: int | None) -> dict[str, Any] | None:
    """The previous results with a notice, if this submission is one too many."""
    if not per_day:
        return None
    graded: list[datetime] = []  # those that were turned away do not count

    def recent(now: datetime) -> list[datetime]:
        return [time for time in graded if now - time < _DAY]

    earlier = [each for each in metadata.previous if each.submitted < metadata.submitted]
    for each in earlier:
        if len(recent(each.submitted)) < per_day:
            graded.append(each.submitted)
    if len(window := recent(metadata.submitted)) < per_day:
        return None

    results = _without_nulls(earlier[-1].results)
    output = results.get("output", "")
    if output.startswith(_NOTICE):
        output = output.partition("\n\n")[2]
    notice = (
        f"{_NOTICE}: the limit is {per_day} in 24 hours. You can submit again from "
        f"{window[0] + _DAY:%Y-%m-%d %H:%M:%S %z}. Your previous results stand, and are shown here."
    )
    return dict(
        results, score=earlier[-1].score, output=f"{notice}\n\n{output}", output_format="text"
    )


def _without_nulls(value: Any) -> Any:
    """Gradescope hands results back with null in every field that was unset."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value
