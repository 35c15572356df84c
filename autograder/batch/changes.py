"""Why a score moved between two runs."""

from datetime import datetime
from typing import Any

from autograder.batch.stored import Summary

CHECKS_NAMED = 6


def movement(old: Summary, new: Summary) -> list[Any]:
    """[when, the old score, why], or [] if the score stands."""
    if old.score == new.score:
        return []
    reasons = ["the upload changed"] * (old.upload != new.upload)
    was, now = ({check[0]: check[2:4] for check in each.checks} for each in (old, new))
    changed = [name for name in was | now if was.get(name) != now.get(name)]
    reasons += [
        f"{name} {_points(was.get(name))} -> {_points(now.get(name))}"
        for name in changed[:CHECKS_NAMED]
    ]
    if len(changed) > CHECKS_NAMED:
        reasons.append(f"{len(changed) - CHECKS_NAMED} more checks")
    if old.penalty != new.penalty:
        reasons.append(f"late penalty {old.penalty:g} -> {new.penalty:g}")
    reasons += [note for note in new.notes if note not in old.notes]
    reasons += [f"no longer: {note}" for note in old.notes if note not in new.notes]
    return [f"{datetime.now():%Y-%m-%d %H:%M}", old.score, "; ".join(reasons)]


def _points(points: list[float] | None) -> str:
    return "{:g}/{:g}".format(*points) if points else "absent"
