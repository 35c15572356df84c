"""Figures and pictures, from the student's visible outputs. They must never cost a grade."""

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograder.grading.attempt import Attempt
from autograder.grading.checking import answers
from autograder.grading.problem import Problem
from autograder.grading.result import Picture
from autograder.kit import Case, Failure, Figure
from autograder.kit.rubric import Reader

_reused_figures: weakref.WeakKeyDictionary[Reader, Any] = weakref.WeakKeyDictionary()


def figures(problem: Problem, attempt: Attempt) -> dict[str, list[Figure]]:
    found: dict[str, list[Figure]] = {}
    for case in problem.cases:
        for maker in problem.rubric.figure_makers:
            with _left_out_if_it_fails(problem):
                if not case.concealed and maker.applies_to(case):
                    for figure in maker.function(case, *answers(maker, case, problem, attempt)):
                        found.setdefault(case.title, []).append(figure)
    return found


def pictures(problem: Problem, attempt: Attempt) -> list[Picture]:
    def draw(drawing: Reader, case: Case) -> Picture:
        given = answers(drawing, case, problem, attempt)
        png = _figure_for(drawing).png(lambda axes: drawing.function(axes, case, *given))
        return Picture(f"{drawing.title} ({case.title})", png)

    drawn = []
    with _left_out_if_it_fails(problem):
        for drawing in problem.pictures:
            for case in problem.cases:
                with _left_out_if_it_fails(problem):
                    if not case.concealed and drawing.applies_to(case):
                        drawn.append(draw(drawing, case))
    return drawn


def prepare_to_draw(problem: Problem) -> None:
    with _left_out_if_it_fails(problem):
        for drawing in problem.pictures:
            _figure_for(drawing)


def _figure_for(drawing: Reader) -> Any:
    from autograder.grading.reused_figure import ReusedFigure  # matplotlib is slow to load

    if drawing not in _reused_figures:
        _reused_figures[drawing] = ReusedFigure()
    return _reused_figures[drawing]


@contextmanager
def _left_out_if_it_fails(problem: Problem) -> Iterator[None]:
    try:
        yield
    except Failure:
        pass  # the result cannot be read, and the checks say why
    except Exception as error:
        reason = problem.code.describe(error)
        print(f"autograder: a figure or picture is left out: {reason!a}", file=sys.stderr)
