"""The ranges of slack that may be asked about, their key, and the answers that mistakes give."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from autograder.kit import Call, Case, Source
from checks.slack import PLACES

BEYOND, ON_MARGIN, INSIDE, ON_BOUNDARY, WRONG_SIDE = PLACES

# The function and the range of each question. checks/variants/slack.py draws them for a new copy.
QUESTIONS = {
    "zero_slack": "xi = 0",
    "small_slack": "0 < xi <= 1",
    "large_slack": "xi > 1",
}


class Key(NamedTuple):
    places: list[str]  # every list of places is in the order of PLACES
    ends: list[str]  # the places that turn on a limiting case, whether or not it belongs
    reason: str

    @property
    def correct(self) -> bool:
        return WRONG_SIDE not in self.places


def _between(places: list[str], ends: list[str], margins: str) -> Key:
    """The key of a range that leaves out 0."""
    return Key(places, ends, f"Here y f(x) = 1 - xi, so {margins}.")


def _from_zero(places: list[str], ends: list[str], margins: str) -> Key:
    """The key of a range that starts at 0, and goes beyond it."""
    return Key(places, ends, f"Here xi = max(0, 1 - y f(x)), and it may be 0, so {margins}.")


_NO_SLACK = [BEYOND, ON_MARGIN]
KEYS = {
    "xi = 0": Key(
        _NO_SLACK,
        [ON_MARGIN],
        "With no slack the constraint reads y f(x) >= 1, which allows equality.",
    ),
    "0 < xi <= 1": Key(
        [INSIDE, ON_BOUNDARY],
        [ON_MARGIN, ON_BOUNDARY],
        "Here y f(x) = 1 - xi, which is under 1, and is positive except at xi = 1, where it is 0.",
    ),
    "xi > 1": Key([WRONG_SIDE], [ON_BOUNDARY], "Here y f(x) = 1 - xi, which is strictly negative."),
    "xi < 1": _from_zero([*_NO_SLACK, INSIDE], [*_NO_SLACK, ON_BOUNDARY], "y f(x) > 0"),
    "xi <= 0.5": _from_zero([*_NO_SLACK, INSIDE], _NO_SLACK, "y f(x) >= 0.5"),
    "xi <= 1": _from_zero(
        [*_NO_SLACK, INSIDE, ON_BOUNDARY], [*_NO_SLACK, ON_BOUNDARY], "y f(x) >= 0"
    ),
    "0 < xi < 1": _between([INSIDE], [ON_MARGIN, ON_BOUNDARY], "0 < y f(x) < 1"),
    "0 < xi <= 0.5": _between([INSIDE], [ON_MARGIN], "0.5 <= y f(x) < 1"),
    "xi = 0.3": _between([INSIDE], [], "y f(x) = 0.7"),
    "xi = 0.8": _between([INSIDE], [], "y f(x) = 0.2"),
    "0.5 <= xi <= 1": _between([INSIDE, ON_BOUNDARY], [ON_BOUNDARY], "0 <= y f(x) <= 0.5"),
    "xi > 0": _between([INSIDE, ON_BOUNDARY, WRONG_SIDE], [ON_MARGIN], "y f(x) < 1"),
    "0.5 < xi < 2": _between([INSIDE, ON_BOUNDARY, WRONG_SIDE], [], "-1 < y f(x) < 0.5"),
    "xi = 1": _between([ON_BOUNDARY], [], "y f(x) = 0, which is a tie"),
    "xi >= 1": _between([ON_BOUNDARY, WRONG_SIDE], [ON_BOUNDARY], "y f(x) <= 0"),
    "1 <= xi < 2": _between([ON_BOUNDARY, WRONG_SIDE], [ON_BOUNDARY], "-1 < y f(x) <= 0"),
    "1 < xi < 2": _between([WRONG_SIDE], [ON_BOUNDARY], "-1 < y f(x) < 0"),
    "xi = 1.5": _between([WRONG_SIDE], [], "y f(x) = -0.5"),
    "xi > 2": _between([WRONG_SIDE], [], "y f(x) < -1"),
}


def cases(source: Source) -> Iterator[Case]:
    asked = [KEYS[slack] for slack in QUESTIONS.values()]
    for question, (function, slack) in enumerate(QUESTIONS.items(), 1):
        key = KEYS[slack]
        calls = {"answer": Call(function, fields=("places", "correct"))}
        yield Case(slack, calls, question=question)
        yield Case(
            slack,
            calls,
            concealed=True,
            question=question,
            places=key.places,
            correct=key.correct,
            reason=key.reason,
            slips=slips(key, asked),
            verdict_mistakes=verdict_mistakes(key),
        )


def slips(key: Key, asked: list[Key]) -> list[tuple[list[str], str]]:
    """Wrong lists of places, each with the one mistake that gives it."""
    certain = set(key.places) - set(key.ends)
    mistakes = {frozenset(other.places): "other_range" for other in asked}
    for count in range(len(key.ends) + 1):
        for ends in map(frozenset, combinations(key.ends, count)):
            mistakes[ends | certain] = "end_of_range"
            if ends and ends <= set(key.places):
                mistakes[ends] = "only_end_of_range"
    return [
        (sorted(places, key=PLACES.index), mistake)
        for places, mistake in mistakes.items()
        if places != set(key.places)
    ]


def verdict_mistakes(key: Key) -> list[str]:
    """What the wrong answer to `correct` shows."""
    if key.places == [ON_BOUNDARY]:
        return []  # f(x) has no sign, so neither mistake would be true
    return ["violation_is_error" if key.correct else "feasible_is_correct"]
