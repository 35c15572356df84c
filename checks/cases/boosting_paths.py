"""Replays AdaBoost along every path that a right solution could take.

Where stumps tie, or a constant stump is best, right solutions part ways. The result is a list of
states, the first being the start. Each holds the weights D, the least error, and under `moves`,
for the labelling of each stump that may be chosen, its alpha and the index of the next state.
The rubric only walks this list, so the self-check can carry it without carrying the algorithm.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from checks.stumps import labelling_key, labellings
from reference.adaboost import make_stumps

TIE = 1e-6  # errors this close count as equal, so that a guard against log(0) changes nothing
CLEAR_GAP = 3e-5  # on generated inputs, errors differ by rounding alone or by more than this
MAX_STATES = 20_000  # a data file with more ties than this allows is followed for fewer rounds

State = dict[str, Any]
Update = Callable[[np.ndarray, float, np.ndarray, np.ndarray], np.ndarray]  # D, alpha, y, h


def _normalised(D: np.ndarray) -> np.ndarray:
    return D / D.sum()


@dataclass(frozen=True)
class Rules:
    """The steps of the algorithm. A known mistake changes one."""

    start: Callable[[int], np.ndarray] = lambda n: np.full(n, 1 / n)
    score: Callable[[np.ndarray, np.ndarray], np.ndarray] = lambda wrong, D: wrong @ D
    update: Update = lambda D, alpha, y, h: _normalised(D * np.exp(-alpha * y * h))


MISTAKEN_RULES = {
    "weights_not_normalised": Rules(update=lambda D, a, y, h: D * np.exp(-a * y * h)),
    "update_sign": Rules(update=lambda D, a, y, h: _normalised(D * np.exp(a * y * h))),
    "weights_never_updated": Rules(update=lambda D, a, y, h: D),
    "weights_forgotten": Rules(update=lambda D, a, y, h: _normalised(np.exp(-a * y * h))),
    "update_without_labels": Rules(update=lambda D, a, y, h: _normalised(D * np.exp(-a * h))),
    "update_size/half": Rules(update=lambda D, a, y, h: _normalised(D * np.exp(a * (y != h)))),
    "update_size/double": Rules(update=lambda D, a, y, h: _normalised(D * np.exp(-2 * a * y * h))),
    "update_size/no_alpha": Rules(update=lambda D, a, y, h: _normalised(D * np.exp(-y * h))),
    "unweighted_error": Rules(score=lambda wrong, D: wrong.mean(axis=1)),
    "worst_stump": Rules(score=lambda wrong, D: -(wrong @ D)),
}


def flipped_in_update(X: np.ndarray, label: int, goes_left: bool) -> Rules:
    """Stumps are chosen rightly, but the update gives the rows on their threshold this label.

    Thresholds are values of X: the last on the left if such a row `goes_left`, or else the first
    on the right.
    """

    def update(D: np.ndarray, alpha: float, y: np.ndarray, h: np.ndarray) -> np.ndarray:
        for column in X.T:
            is_left = h == h[column.argmin()]
            left, right = column[is_left], column[~is_left]
            if right.size and left.max() < right.min():
                h = np.where(column == (left.max() if goes_left else right.min()), label, h)
                break
        return Rules().update(D, alpha, y, h)

    return Rules(update=update)


def paths(
    X: np.ndarray, y: np.ndarray, T: int, rules: Rules | None = None, limit: int = MAX_STATES
) -> list[State]:
    rules = rules or Rules()
    splits = np.unique(labellings(np.array(make_stumps(X)), X), axis=0)
    labels = np.vstack([splits, np.ones(len(y)), -np.ones(len(y))])
    wrong = (labels != y).astype(float)
    states: list[State] = [{"D": rules.start(len(y)), "moves": {}}]
    level = states[:]
    for _ in range(T):
        following: dict[bytes, int] = {}
        for state in level:
            scores = rules.score(wrong, state["D"])
            state["least"] = scores[: len(splits)].min()
            gaps = np.abs(scores - state["least"])
            state["gap"] = gaps[gaps > 1e-13].min(initial=1)
            for h in labels[scores <= state["least"] + TIE]:
                error = state["D"][h != y].sum()
                if 0 < error < 1:
                    alpha = np.log((1 - error) / error) / 2
                    D = rules.update(state["D"], alpha, y, h)
                    index = following.setdefault(np.round(np.log(D), 7).tobytes(), len(states))
                    if index == len(states):
                        states.append({"D": D, "moves": {}})
                    state["moves"][labelling_key(h)] = (alpha, index)
        level = [states[index] for index in following.values()]
        if len(states) > limit:
            break
    return states


def error_bounds(states: list[State]) -> np.ndarray:
    """After each round, the product of 2 sqrt(eps (1 - eps)) along the path where it is largest."""
    bounds: list[float] = []
    level = {0: 1.0}
    while True:
        following: dict[int, float] = {}
        for index, product in level.items():
            for alpha, reached in states[index]["moves"].values():
                following[reached] = max(following.get(reached, 0), product / np.cosh(alpha))
        if not following:
            return np.array(bounds)
        bounds.append(max(following.values()))
        level = following


def is_clear_cut(X: np.ndarray, y: np.ndarray, T: int) -> bool:
    """Whether no stump separates the data, and no round is decided by a hair."""
    states = paths(X, y, T, limit=12 * T)
    return len(error_bounds(states)) == T and all(
        0 < state["least"] < 0.49 and state["gap"] > CLEAR_GAP for state in states if "gap" in state
    )
