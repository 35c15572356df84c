"""Draws a problem's pictures from the student's visible outputs."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from autograder.course.problem import Problem
from autograder.grading.attempt import Attempt, Outcomes
from autograder.grading.judge import answers, judge, left_out_if_it_fails
from autograder.grading.result import Picture, ProblemResult
from autograder.kit import Case
from autograder.kit.rubric import Reader


def judge_and_draw(attempt: Attempt, outcomes: Outcomes) -> ProblemResult:
    return replace(judge(attempt, outcomes), pictures=draw_pictures(attempt, outcomes))


def prepare_to_draw(problems: Iterable[Problem]) -> None:
    """Load matplotlib now, in time that would be spent waiting for the sandbox."""
    for problem in problems:
        for drawing in problem.pictures:
            _canvas(drawing)


def draw_pictures(attempt: Attempt, outcomes: Outcomes) -> list[Picture]:
    def draw(drawing: Reader, case: Case) -> Picture:
        given = answers(drawing, case, attempt, outcomes)
        png = _canvas(drawing).png(lambda axes: drawing.function(axes, case, *given))
        return Picture(f"{drawing.title} ({case.title})", png)

    pictures = []
    for drawing in attempt.problem.pictures:
        for case in attempt.problem.cases:
            with left_out_if_it_fails(attempt.problem), np.errstate(all="ignore"):
                if not case.concealed and drawing.applies_to(case):
                    pictures.append(draw(drawing, case))
    return pictures


@cache
def _canvas(drawing: Reader) -> Any:
    from autograder.grading.canvas import Canvas  # matplotlib loads only if something is drawn

    return Canvas()
