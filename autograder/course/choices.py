"""What staff choose of a course: the assignment, the problems, the data and the time limit."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.settings import ALL, Assignment, Course
from autograder.errors import StaffError


class UnknownProblem(StaffError):
    """More than one option names a problem, so the message names no option."""


@dataclass(frozen=True)
class Choices:
    course: Path | None = None
    assignment: str | None = None
    only: tuple[str, ...] = ()
    data: Path | None = None
    time_limit: float | None = None
    suite: Path | None = None


def chosen_assignment(course: Course, choices: Choices) -> Assignment:
    """Cut down to the chosen problems."""
    assignments = course.assignments | {ALL: _everything(course)}
    name = choices.assignment or course.default_assignment or ALL
    if name not in assignments:
        raise StaffError(f"no assignment {name!r}; choose from {', '.join(assignments)}")
    assignment = assignments[name]
    for problem in choices.only:
        if problem not in assignment.problems:
            raise UnknownProblem(
                f"no problem {problem!r}; choose from {', '.join(assignment.problems)}"
            )
    if not choices.only:
        return assignment
    problems = [problem for problem in assignment.problems if problem in choices.only]
    return replace(assignment, problems=problems, written=[])


def require_named_assignment(course: Course, choices: Choices, reason: str) -> None:
    """`all` has no policy, so where a policy may apply it is never assumed."""
    if not (choices.assignment or course.default_assignment):
        names = ", ".join(course.assignments)
        raise StaffError(f"which assignment? {reason}; pass --assignment with one of {names}")


def _everything(course: Course) -> Assignment:
    assignments = course.assignments.values()
    problems = dict.fromkeys(name for each in assignments for name in each.problems)
    written = [
        replace(part, part=f"{each.name} {part.part}")
        for each in assignments
        for part in each.written
    ]
    return Assignment(ALL, course.name, list(problems), written)
