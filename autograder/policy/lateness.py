"""The late policy. Lateness is measured from the time of submission, never from the clock."""

from dataclasses import replace
from datetime import datetime, timedelta

from autograder.course.config import Assignment
from autograder.grading.result import Result


def with_late_policy(
    result: Result, assignment: Assignment, submitted: datetime | None, due: datetime | None
) -> Result:
    due = due or assignment.due
    if assignment.late is None or not submitted or not due or submitted <= due:
        return result
    hours = (submitted - due) / timedelta(hours=1)
    step = next((step for step in assignment.late if hours <= step.within_hours), None)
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
    return replace(result, credit=step.credit if step else 0, notes=[*result.notes, note])


def _duration(delay: timedelta) -> str:
    hours, minutes = divmod(-(-delay // timedelta(minutes=1)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
