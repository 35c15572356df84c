"""AdaBoost with decision stumps (hw2 3.3.2). The statement is in adaboost.md."""

import numpy as np

Stump = tuple[int, float, int, int]  # (dim, threshold, left, right)


def make_stumps(X: np.ndarray) -> list[Stump]:
    """The hypothesis set: every split of the rows of X, along each dimension, in both polarities.

    A stump gives the label `left` to a row with x[dim] <= threshold, and `right` to any other.
    """
    stumps = []
    for dim in range(X.shape[1]):
        values = np.unique(X[:, dim])
        for threshold in (values[:-1] + values[1:]) / 2:
            stumps += [(dim, threshold, -1, 1), (dim, threshold, 1, -1)]
    return stumps


def adaboost(X: np.ndarray, y: np.ndarray, T: int) -> tuple[list[float], list[Stump]]:
    """Boost for T rounds. Returns the T weights and the T stumps chosen, in order."""
    hypotheses = make_stumps(X)
    labels = np.array([_labels(stump, X) for stump in hypotheses])
    D = np.full(len(y), 1 / len(y))
    alphas, stumps = [], []
    for _ in range(T):
        errors = (labels != y) @ D
        best = np.argmin(errors)
        alpha = np.log((1 - errors[best]) / errors[best]) / 2
        D = D * np.exp(-alpha * y * labels[best])
        D = D / D.sum()
        alphas.append(alpha)
        stumps.append(hypotheses[best])
    return alphas, stumps


def predict(alphas: np.ndarray, stumps: list[Stump], X: np.ndarray) -> np.ndarray:
    """The label, -1 or +1, that the weighted vote gives each row of X. A tie may go either way."""
    return np.sign(alphas @ np.array([_labels(stump, X) for stump in stumps]))


def _labels(stump: Stump, X: np.ndarray) -> np.ndarray:
    dim, threshold, left, right = stump
    return np.where(X[:, dim] <= threshold, left, right)
