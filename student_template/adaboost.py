"""AdaBoost with decision stumps (hw2 3.3.2). The statement is in adaboost.md."""

import numpy as np

Stump = tuple[int, float, int, int]  # (dim, threshold, left, right)


def make_stumps(X: np.ndarray) -> list[Stump]:
    """The hypothesis set: every split of the rows of X, along each dimension, in both polarities.

    A stump gives the label `left` to a row with x[dim] <= threshold, and `right` to any other.
    """
    raise NotImplementedError  # replace this line with your code


def adaboost(X: np.ndarray, y: np.ndarray, T: int) -> tuple[list[float], list[Stump]]:
    """Boost for T rounds. Returns the T weights and the T stumps chosen, in order."""
    raise NotImplementedError  # replace this line with your code


def predict(alphas: np.ndarray, stumps: list[Stump], X: np.ndarray) -> np.ndarray:
    """The label, -1 or +1, that the weighted vote gives each row of X. A tie may go either way."""
    raise NotImplementedError  # replace this line with your code
