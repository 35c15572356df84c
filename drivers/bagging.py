"""Runs beside bagging.py, and collects the samples that it draws."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

Hypothesis = Callable[[np.ndarray], np.ndarray]


def repeatedly(
    bootstrap: Callable[..., Any], X: np.ndarray, y: np.ndarray, times: int
) -> list[Any]:
    """Samples from one import, so that a generator made at the top of the file moves on."""
    samples = (bootstrap(X.copy(), y.copy()) for _ in range(times))
    return [deepcopy(sample) if isinstance(sample, tuple | list) else sample for sample in samples]


def watching_the_learner(
    bagged_predict: Callable[..., Any], X: np.ndarray, y: np.ndarray, B: int, X_test: np.ndarray
) -> dict[str, Any]:
    """The prediction, with each sample that was learnt and the vote of its hypothesis."""
    samples = []
    votes: list[np.ndarray] = []

    def learn(X: np.ndarray, y: np.ndarray) -> Hypothesis:
        X, y = np.array(X, dtype=float), np.array(y, dtype=float)
        # The shift keeps the votes apart, so their average shows even if the samples are all alike.
        hypothesis = nearest_neighbour(X, y + (len(votes) % 3) ** 2)
        samples.append((X, y))
        votes.append(hypothesis(X_test))
        return hypothesis

    prediction = bagged_predict(learn, X, y, B, X_test.copy())
    return {"prediction": prediction, "samples": samples, "votes": votes}


def nearest_neighbour(X: np.ndarray, y: np.ndarray) -> Hypothesis:
    def hypothesis(rows: np.ndarray) -> np.ndarray:
        distances = np.linalg.norm(np.array(rows, ndmin=2)[:, None] - X, axis=2)
        return y.ravel()[distances.argmin(axis=1)]

    return hypothesis
