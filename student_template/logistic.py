"""Multinomial and ordinal logistic regression (hw2 4.1, 4.2). The statement is in logistic.md."""

import numpy as np


def multinomial_log_likelihood(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The log-likelihood, summed over the rows. W is (C, d + 1), with the intercepts first."""
    raise NotImplementedError  # replace this line with your code


def multinomial_gradient(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of that log-likelihood, in the shape of W."""
    raise NotImplementedError  # replace this line with your code


def multinomial_fit(X: np.ndarray, y: np.ndarray, C: int) -> np.ndarray:
    """A W that maximises the log-likelihood, found by gradient ascent. Labels run from 0."""
    raise NotImplementedError  # replace this line with your code


def ordinal_log_likelihood(w: np.ndarray, alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The log-likelihood, summed over the rows. alpha holds the C - 1 thresholds, increasing."""
    raise NotImplementedError  # replace this line with your code


def ordinal_gradient(
    w: np.ndarray, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of that log-likelihood, as the pair (with respect to w, to alpha)."""
    raise NotImplementedError  # replace this line with your code


def ordinal_fit(X: np.ndarray, y: np.ndarray, C: int) -> tuple[np.ndarray, np.ndarray]:
    """The pair (w, alpha) that maximises the log-likelihood, found by gradient ascent."""
    raise NotImplementedError  # replace this line with your code
