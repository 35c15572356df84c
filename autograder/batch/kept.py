"""Whether the grades that `--only` keeps can stand beside the rest of the class's."""

import math
from collections.abc import Callable, Sequence

from autograder.batch.run import Run
from autograder.batch.stored import Summary
from autograder.batch.task import Failure

Grades = Sequence[Summary | Failure]


def settle_kept(run: Run, say: Callable[[str], None]) -> None:
    """One class never mixes two rubrics for a problem.

    This looks at the grades once they are in, since only then is it known whose code has changed.
    So it also finds a mixture that an interrupted run left.
    """
    if not run.keep:
        return
    bundle, grades = run.bundle, [grade for _, grade in run.grades() if grade]
    again, earlier = [], []
    for name in filter(run.keep.__contains__, bundle.assignment.problems):
        rubrics = {grade.rubrics[name] for grade in grades if name in grade.rubrics}
        if _is_out_of_other_points(name, bundle.course.problems[name].points, grades):
            reason = "its points have changed"
        elif len(rubrics) > 1:
            reason = "some of its grades came from another state of the course than the rest"
        else:
            if rubrics - {bundle.problem_digest(name)}:
                earlier.append(name)
            continue
        again.append(name)
        say(f"Judging {name} again for everyone, since {reason}.")
    if again:
        run.stop_keeping(again)
    if earlier:
        say(
            f"The grades kept for {', '.join(earlier)} come from an earlier state of the course. "
            "Run without --only to bring them up to date."
        )


def _is_out_of_other_points(problem: str, points: float, grades: Grades) -> bool:
    """Such grades cannot stand, since the tables give the course's points as the maximum."""
    maxima = (
        sum(line.max_score for line in grade.checks if line.id.startswith(f"{problem}."))
        for grade in grades
        if isinstance(grade, Summary)
    )
    # The checks' points are rounded to hundredths.
    return any(not math.isclose(each, points, abs_tol=0.006) for each in maxima)
