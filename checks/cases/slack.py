"""The key for slack.py, and the answers that known mistakes give."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.kit import Call, Case, Source
from checks.slack import PLACES

BEYOND, ON_MARGIN, INSIDE, ON_BOUNDARY, WRONG_SIDE = PLACES


class Key(NamedTuple):
    function: str
    slack: str
    places: list[str]  # every list of places is in the order of PLACES
    correct: bool
    reason: str
    slips: list[tuple[list[str], str]]


KEYS = [
    Key(
        "zero_slack",
        "xi = 0",
        [BEYOND, ON_MARGIN],
        True,
        "With no slack the constraint reads y f(x) >= 1, which allows equality.",
        [([BEYOND], "end_of_range"), ([ON_MARGIN], "only_end_of_range")],
    ),
    Key(
        "small_slack",
        "0 < xi <= 1",
        [INSIDE, ON_BOUNDARY],
        True,
        "Here y f(x) = 1 - xi, which is under 1, and is positive except at xi = 1, where it is 0.",
        [
            ([INSIDE], "end_of_range"),
            ([ON_MARGIN, INSIDE], "end_of_range"),
            ([ON_MARGIN, INSIDE, ON_BOUNDARY], "end_of_range"),
            ([ON_BOUNDARY], "only_end_of_range"),
        ],
    ),
    Key(
        "large_slack",
        "xi > 1",
        [WRONG_SIDE],
        False,
        "Here y f(x) = 1 - xi, which is strictly negative.",
        [([ON_BOUNDARY, WRONG_SIDE], "end_of_range")],
    ),
]


def cases(source: Source) -> Iterator[Case]:
    for question, key in enumerate(KEYS, 1):
        calls = {"answer": Call(key.function, fields=("places", "correct"))}
        swaps = [(other.places, "other_range") for other in KEYS if other is not key]
        yield Case(key.slack, calls, question=question)
        yield Case(
            key.slack,
            calls,
            concealed=True,
            question=question,
            places=key.places,
            correct=key.correct,
            reason=key.reason,
            slips=key.slips + swaps,
        )
