"""Bias, variance and bagging (hw2 3.1 and 3.2). The statement is in bagging.md."""

from collections.abc import Callable
from typing import Any

import numpy as np


def decompose(predictions: np.ndarray, truth: np.ndarray, observed: np.ndarray) -> dict[str, Any]:
    """A record of `bias`, `variance` and `noise`, each with one entry for each test point.

    Column j of `predictions` holds the equally likely values of h(x_j | D), column j of `observed`
    those of the noisy label, and truth[j] is f(x_j).
    """
    average = predictions.mean(axis=0)
    return {
        "bias": average - truth,
        "variance": np.mean((predictions - average) ** 2, axis=0),
        "noise": np.mean((observed - truth) ** 2, axis=0),
    }


def bootstrap(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One bootstrap sample of the training set, as the pair (rows, their labels)."""
    rows = np.random.randint(len(y), size=len(y))
    return X[rows], y[rows]


def bagged_predict(
    learn: Callable[..., Any], X: np.ndarray, y: np.ndarray, B: int, X_test: np.ndarray
) -> np.ndarray:
    """The prediction of B bagged hypotheses for each row of X_test.

    learn(X, y) returns a hypothesis h, and h(X_test) is its vector of predictions.
    """
    hypotheses = [learn(*bootstrap(X, y)) for _ in range(B)]
    return np.mean([h(X_test) for h in hypotheses], axis=0)
