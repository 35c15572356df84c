"""The late policy. Lateness is measured from the time of submission, never from the clock."""

from dataclasses import replace
from datetime import datetime, timedelta

from autograder.course.settings import Assignment, LateStep
from autograder.grading.result import Result


def late_credit(assignment: Assignment, submitted: datetime | None, due: datetime | None) -> float:
    """The share of its points that work keeps. `due` is the student's own date, if any."""
    due = due or assignment.due
    if assignment.late is None or not submitted or not due or submitted <= due:
        return 1
    step = _step(assignment.late, submitted - due)
    return step.credit if step else 0


def with_late_policy(
    result: Result, assignment: Assignment, submitted: datetime | None, due: datetime | None
) -> Result:
    due = due or assignment.due
    if assignment.late is None or not submitted or not due or submitted <= due:
        return result
    step = _step(assignment.late, submitted - due)
    if step:
        rule = f"Work up to {step.within_hours:g} hours late gets {step.credit:.0%} of its points."
    else:
        last = max((step.within_hours for step in assignment.late), default=0)
        rule = (
            f"Work over {last:g} hours late gets no credit."
            if last
            else "Late work gets no credit."
        )
    note = (
        f"Submitted {_duration(submitted - due)} after your due date, "
        f"{due:%Y-%m-%d %H:%M %z}. {rule}"
    )
    return replace(
        result, credit=late_credit(assignment, submitted, due), notes=[*result.notes, note]
    )


def _step(steps: list[LateStep], delay: timedelta) -> LateStep | None:
    return next((step for step in steps if delay <= timedelta(hours=step.within_hours)), None)


def _duration(delay: timedelta) -> str:
    hours, minutes = divmod(-(-delay // timedelta(minutes=1)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
