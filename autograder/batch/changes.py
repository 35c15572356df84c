"""Why a score moved between two runs."""

from datetime import datetime

from autograder.batch.stored import Move, Summary

CHECKS_NAMED = 6


def movement(old: Summary, new: Summary) -> Move | None:
    if old.score == new.score:
        return None
    reasons = ["the upload changed"] if old.upload != new.upload else []
    was, now = _points_by_check(old), _points_by_check(new)
    changed = [name for name in was | now if was.get(name) != now.get(name)]
    reasons += [
        f"{name} {was.get(name, 'absent')} -> {now.get(name, 'absent')}"
        for name in changed[:CHECKS_NAMED]
    ]
    if len(changed) > CHECKS_NAMED:
        reasons.append(f"{len(changed) - CHECKS_NAMED} more checks")
    if old.penalty != new.penalty:
        reasons.append(f"late penalty {old.penalty:g} -> {new.penalty:g}")
    reasons += [note for note in new.notes if note not in old.notes]
    reasons += [f"no longer: {note}" for note in old.notes if note not in new.notes]
    return Move(f"{datetime.now():%Y-%m-%d %H:%M}", old.score, "; ".join(reasons))


def _points_by_check(summary: Summary) -> dict[str, str]:
    return {line.id: f"{line.score:g}/{line.max_score:g}" for line in summary.checks}
