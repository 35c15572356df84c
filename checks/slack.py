"""The rubric for slack.py (hw2 1.1). The key is in the concealed cases alone."""

from collections.abc import Callable

from autograder.kit import Answer, Case, Failure, Mistake, Rubric
from checks.typed_choices import some_of, yes_or_no

PLACES = ("beyond margin", "on margin", "inside margin", "on boundary", "wrong side")

MISTAKES: dict[str, str | Mistake] = {
    "end_of_range": "You are right but for a limiting case. Look at whether each end of the range "
    "belongs to it.",
    "only_end_of_range": "You give a limiting case alone. List every place that is possible.",
    "other_range": "Your places are those of another range of slack.",
    "violation_is_error": "You count a point as misclassified although its f(x) has the sign of "
    "its label. Only that sign decides.",
    "feasible_is_correct": "You count a point as correctly classified although its f(x) has the "
    "wrong sign. Meeting the constraint is not enough.",
}
rubric = Rubric("What slack says about a point (hw2 1.1)", MISTAKES)


def question(number: int) -> Callable[[Case], bool]:
    return lambda case: case.question == number


@rubric.check(points=0, inputs="visible")
def well_formed(case: Case, answer: Answer) -> None:
    """1.1: the answers can be read (whether they are right is concealed)"""
    some_of(answer["places"], PLACES)
    yes_or_no(answer["correct"])


@rubric.check(points=2, when=question(1), inputs="concealed")
def zero_places(case: Case, answer: Answer) -> None:
    """1.1.1: where a point with xi = 0 can be

    Work out which values of y f(x) go with this slack.
    """
    require_places(case, answer)


@rubric.check(points=1, when=question(1), inputs="concealed")
def zero_correct(case: Case, answer: Answer) -> None:
    """1.1.1: whether a point with xi = 0 is classified correctly"""
    require_verdict(case, answer)


@rubric.check(points=2, when=question(2), inputs="concealed")
def small_places(case: Case, answer: Answer) -> None:
    """1.1.2: where a point with 0 < xi <= 1 can be

    Work out which values of y f(x) go with this slack.
    """
    require_places(case, answer)


@rubric.check(points=2, when=question(2), inputs="concealed")
def small_correct(case: Case, answer: Answer) -> None:
    """1.1.2: whether a point with 0 < xi <= 1 is classified correctly"""
    require_verdict(case, answer)


@rubric.check(points=2, when=question(3), inputs="concealed")
def large_places(case: Case, answer: Answer) -> None:
    """1.1.3: where a point with xi > 1 can be

    Work out which values of y f(x) go with this slack.
    """
    require_places(case, answer)


@rubric.check(points=1, when=question(3), inputs="concealed")
def large_correct(case: Case, answer: Answer) -> None:
    """1.1.3: whether a point with xi > 1 is classified correctly"""
    require_verdict(case, answer)


def require_places(case: Case, answer: Answer) -> None:
    places = sorted(some_of(answer["places"], PLACES), key=PLACES.index)
    if places != case.places:
        like = [mistake for slip, mistake in case.slips if slip == places]
        raise Failure(
            f"You list {', '.join(places)}; expected {', '.join(case.places)}. {case.reason}",
            like,
            credit=0.5 if "end_of_range" in like else 0,
        )


def require_verdict(case: Case, answer: Answer) -> None:
    verdict = yes_or_no(answer["correct"])
    if verdict != case.correct:
        raise Failure(
            f"You answer {verdict}; expected {case.correct}. {case.reason}",
            case.verdict_mistakes,
        )
