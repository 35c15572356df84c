"""How far each tolerance stands from the worst right solution and from the nearest wrong one."""

import math
from collections.abc import Iterator, Sequence

from autograder.audit.trial import Trial
from autograder.kit import Tolerance

WANTED_ROOM = 10


def room_table(trials: Sequence[Trial]) -> Iterator[str]:
    """A wrong submission counts towards the tolerance that it exceeds by most.

    A mistake also disturbs other quantities a little, and how little says nothing about whether
    the mistake is caught.
    """
    for tolerance in dict.fromkeys(each for trial in trials for each in trial.measured):
        limit = tolerance.limit
        seen = [(t.measured[tolerance], t) for t in trials if tolerance in t.measured]
        right = [(error, t.labelled.name) for error, t in seen if t.labelled.right]
        wrong = [
            (error, t.labelled.name)
            for error, t in seen
            if not t.labelled.right and error > limit and _most_exceeded(t) == tolerance
        ]
        yield f"{tolerance.name}: limit {limit:g}"
        if right:
            error, name = max(right)
            yield _side("worst right", error, name, limit / error if error else math.inf)
        if wrong:
            error, name = min(wrong)
            yield _side("nearest wrong", error, name, error / limit)
        else:
            yield "  nearest wrong  none that another check does not catch more clearly"


def _most_exceeded(trial: Trial) -> Tolerance:
    return max(trial.measured, key=lambda each: trial.measured[each] / each.limit)


def _side(title: str, error: float, name: str, room: float) -> str:
    factor = ">1000" if room > 1000 else f"{room:.3g}"
    warning = "  (tight)" if room < WANTED_ROOM else ""
    return f"  {title:<13} {error:8.2g}  room {factor:>5}x  {name}{warning}"
