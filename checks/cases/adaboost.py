"""Inputs for adaboost.py."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import course_data
from autograder.kit import Call, Case, Source
from checks.cases.boosting_paths import (
    MISTAKEN_RULES,
    error_bounds,
    flipped_in_update,
    is_clear_cut,
    paths,
)
from checks.stumps import labellings, misread_labellings, splits
from reference.adaboost import adaboost, make_stumps

ROUNDS_TO_TELL_MISTAKES_APART = 4
ROUNDS_TO_MEET_BOTH_POLARITIES = 10
MAX_TRAINING_ROWS = 2000


def cases(source: Source) -> Iterator[Case]:
    pair = np.array([[8.0, 13], [12, 11]])
    yield Case(
        "the handout's two points",
        {"stumps": Call("make_stumps", pair)},
        published=True,
        **_splits(pair),
    )

    X, y = source.read("train.txt", _training_points)
    grid = source.read("test.txt", course_data.read_test)
    if source.is_generated("test.txt"):  # lay it over whichever points are in use
        span = np.ptp(X, axis=0)
        grid = X.min(axis=0) - 0.1 * span + grid / grid.max() * 1.2 * span
    yield _case("train.txt, T = 50", X, y, 50, grid, concealed=False, published=True)

    for concealed in (False, True):
        rng = source.rng("adaboost", concealed)
        for n, d, T, step in ((24, 4, 12, 1.0), (36, 1, 20, 0.004), (60, 3, 64, 0.004)):
            n, T = n + int(rng.integers(8)), T + int(rng.integers(8))
            X, y = _points(rng, n, d, T, step)
            ties = " with tied values" if step == 1 else ""
            title = f"{n} points in {d}-D{ties}, T = {T}"
            yield _case(title, X, y, T, _rows_to_label(rng, X, y, T), concealed)


def _training_points(file: Any) -> tuple[np.ndarray, np.ndarray]:
    X, y = course_data.read_train(file)
    if len(X) > MAX_TRAINING_ROWS:
        raise ValueError(f"it has over {MAX_TRAINING_ROWS} rows")
    if not np.ptp(X, axis=0).any() or paths(X, y, 1)[0]["least"] == 0:
        raise ValueError("one stump separates its points, or none splits them: nothing to boost")
    return X, y


def _points(rng: Generator, n: int, d: int, T: int, step: float) -> tuple[np.ndarray, np.ndarray]:
    """Unbalanced classes on both sides of zero, in multiples of `step`; every dimension counts."""
    while True:
        X = np.round(2 * rng.standard_normal((n, d)) / step) * step
        y = np.where(
            np.sin(X + rng.uniform(0, 6, d)).sum(axis=1) + rng.normal(0.2, 0.6, n) > 0, 1.0, -1.0
        )
        if 0.55 < np.mean(y > 0) < 0.7 and is_clear_cut(X, y, T):
            used = np.array(adaboost(X, y, T)[1])
            if len(set(used[:, 0])) == d and len(set(used[:, 2])) == 2:
                return X, y


def _rows_to_label(rng: Generator, X: np.ndarray, y: np.ndarray, T: int) -> np.ndarray:
    """Fresh rows, half of which lie exactly on a threshold."""
    rows = 2.5 * rng.standard_normal((400, X.shape[1]))
    stumps = adaboost(X, y, T)[1]
    for row in rows[::2]:
        dim, threshold, _, _ = stumps[rng.integers(T)]
        row[dim] = threshold
    return rows


def _case(
    title: str,
    X: np.ndarray,
    y: np.ndarray,
    T: int,
    rows: np.ndarray,
    concealed: bool,
    published: bool = False,
) -> Case:
    weights, stumps = adaboost(X, y, T)
    alphas = np.array(weights)
    states = paths(X, y, T)
    with np.errstate(all="ignore"):
        mistaken = {
            name: paths(X, y, ROUNDS_TO_TELL_MISTAKES_APART, rules, limit=300)
            for name, rules in MISTAKEN_RULES.items()
        }
        flipped = [
            paths(X, y, ROUNDS_TO_MEET_BOTH_POLARITIES, flipped_in_update(X, label, goes_left), 300)
            for label in (-1, 1)
            for goes_left in (True, False)
        ]
    calls = {
        "stumps": Call("make_stumps", X),
        "boosted": Call("adaboost", X, y, T),
        "labels": Call("predict", alphas, stumps, rows),
    }
    return Case(
        title,
        calls,
        concealed=concealed,
        published=published,
        y=y,
        T=T,
        rows=rows,
        states=states,
        bounds=error_bounds(states),
        guarded_alphas=_guarded_alphas(states[0]["least"]),
        mistaken_paths={name: _slim(states) for name, states in mistaken.items()},
        flipped_paths=[_slim(states) for states in flipped],
        **_splits(X),
        **_votes(alphas, np.array(stumps), rows),
    )


def _guarded_alphas(error: float) -> dict[str, float]:
    return {
        f"{above}, {below}": np.log((1 - error + above) / (error + below)) / 2
        for below in (1e-3, 1e-2, 1e-1)
        for above in (0, below)
    }


def _slim(states: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"moves": state["moves"]} for state in states]


def _splits(X: np.ndarray) -> dict[str, Any]:
    found = splits(np.array(make_stumps(X)), X)
    return {"X": X, "splits": np.array(sorted({(dim, count) for dim, count, _ in found}))}


def _votes(alphas: np.ndarray, stumps: np.ndarray, rows: np.ndarray) -> dict[str, Any]:
    labels = labellings(stumps, rows)
    votes = alphas @ labels
    polarity = stumps[:, 2]
    slips = {
        "strict_threshold": np.sign(alphas @ misread_labellings(stumps, rows, None)),
        **{
            f"flipped_threshold/{label}": np.sign(alphas @ misread_labellings(stumps, rows, label))
            for label in (-1, 1)
        },
        "unweighted_vote": np.sign(labels.sum(axis=0)),
        "unweighted_vote/tie_up": np.sign(labels.sum(axis=0) + 0.5),
        "unweighted_vote/tie_down": np.sign(labels.sum(axis=0) - 0.5),
        "sides_swapped": -np.sign(votes),
        "polarity_ignored/left_up": np.sign((alphas * polarity) @ labels),
        "polarity_ignored/left_down": -np.sign((alphas * polarity) @ labels),
        "one_stump_votes/last": labels[-1],
        "one_stump_votes/first": labels[0],
        "stump_left_out/last": np.sign(alphas[:-1] @ labels[:-1]),
        "stump_left_out/first": np.sign(alphas[1:] @ labels[1:]),
        "zero_one_labels": 1.0 * (votes > 0),
        "vote_not_signed": votes,
    }
    tied = np.abs(votes) < 1e-6
    return {
        "labels": np.sign(votes),
        "tied": tied,
        "label_slips": {k: v[~tied] for k, v in slips.items()},
    }
