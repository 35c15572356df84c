"""Inputs for bagging.py, with the exact decompositions and what known mistakes give."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.kit import Call, Case, Source
from drivers.bagging import repeatedly, watching_the_learner
from reference.bagging import decompose

# The stated chance of a false failure rests on these, and on there being four training sets.
ROWS = range(40, 51)
SAMPLES = range(300, 401)


def cases(source: Source) -> Iterator[Case]:
    for concealed in (False, True):
        rng = source.rng("bagging", concealed)
        for square in (False, True):  # in a square table, the wrong axis raises no error
            yield _decomposition(rng, square, concealed)
        sizes = zip(rng.choice(ROWS, 2, False), rng.choice(SAMPLES, 2, False), strict=True)
        for d, (m, B) in enumerate(sizes, 2):
            yield _training_set(rng, int(m), d, int(B), concealed)


def _decomposition(rng: Generator, square: bool, concealed: bool) -> Case:
    n = int(rng.integers(4, 9))
    hypotheses, labels = (n, n) if square else n + rng.permutation(8)[:2] + 1
    truth = rng.normal(0.5, 0.8, n)
    spread, noise = rng.standard_normal((hypotheses, n)), rng.standard_normal((labels, n))
    bias = rng.uniform(0.3, 0.8, n) * (-1) ** rng.permutation(n)
    predictions = truth + bias + rng.uniform(0.5, 2, n) * (spread - spread.mean(axis=0))
    # With noise that averages exactly 0, the three parts add up to the error exactly.
    observed = truth + rng.uniform(1.5, 2.5) * (noise - noise.mean(axis=0))
    expected = decompose(predictions, truth, observed)
    return Case(
        f"{hypotheses} hypotheses at {n} points",
        {"parts": Call("decompose", predictions, truth, observed, fields=tuple(expected))},
        concealed=concealed,
        expected=expected,
        error=np.mean((predictions[:, None] - observed) ** 2, axis=(0, 1)),
        slips=_mistaken_parts(predictions, truth, observed),
    )


def _mistaken_parts(
    predictions: np.ndarray, truth: np.ndarray, observed: np.ndarray
) -> dict[str, dict[str, Any]]:
    def spreads(table: np.ndarray) -> dict[str, Any]:
        return {
            "divisor": table.var(axis=0, ddof=1),
            "summed": table.var(axis=0) * len(table),
            "standard_deviation": table.std(axis=0),
            "wrong_axis": table.var(axis=1),
            "wrong_axis/about_column_means": np.mean((table - table.mean(axis=0)) ** 2, axis=1),
            "averaged_over_points": [table.var(axis=0).mean()],
        }

    errors = predictions - truth
    bias, squared = errors.mean(axis=0), np.mean(errors**2, axis=0)
    return {
        "bias": {
            "bias_squared": bias**2,
            "bias_sign": -bias,
            "bias_unsigned": np.abs(bias),
            "bias_unsigned/each": np.abs(errors).mean(axis=0),
            "summed": errors.sum(axis=0),
            "wrong_axis": errors.mean(axis=1),
            "averaged_over_points": [bias.mean()],
        },
        "variance": spreads(predictions) | {"variance_about_truth": squared},
        "noise": spreads(observed)
        | {
            "noise_from_predictions/average": observed.var(axis=0) + bias**2,
            "noise_from_predictions/each": observed.var(axis=0) + squared,
        },
    }


def _training_set(rng: Generator, m: int, d: int, B: int, concealed: bool) -> Case:
    # Distinct eighths: each row can be recognised, even after a trip through float32 or text.
    table = rng.choice(np.arange(-200, 200) / 8, (m, d + 1), replace=False)
    X, y = table[:, :d], table[:, d]
    X_test = rng.uniform(-25, 25, (int(rng.integers(6, 12)), d))
    return Case(
        f"{m} rows, B = {B}",
        {
            "drawn": Call("bootstrap", X, y, B, driver=repeatedly),
            "bagged": Call("bagged_predict", X, y, B, X_test, driver=watching_the_learner),
        },
        concealed=concealed,
        X=X,
        y=y,
        B=B,
        test_points=len(X_test),
    )
