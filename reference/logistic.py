"""Multinomial and ordinal logistic regression (hw2 4.1, 4.2). The statement is in logistic.md."""

import numpy as np

STEPS = 500


def multinomial_log_likelihood(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The log-likelihood, summed over the rows. W is (C, d + 1), with the intercepts first."""
    return float(_log_probabilities(W, X)[np.arange(len(y)), y].sum())


def multinomial_gradient(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The gradient of that log-likelihood, in the shape of W."""
    residuals = np.eye(len(W))[y] - np.exp(_log_probabilities(W, X))
    return residuals.T @ _with_ones(X)


def multinomial_fit(X: np.ndarray, y: np.ndarray, C: int) -> np.ndarray:
    """A W that maximises the log-likelihood, found by gradient ascent. Labels run from 0."""
    W = np.zeros((C, X.shape[1] + 1))
    for _ in range(STEPS):
        W += multinomial_gradient(W, X, y) / len(y)
    return W


def ordinal_log_likelihood(w: np.ndarray, alpha: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The log-likelihood, summed over the rows. alpha holds the C - 1 thresholds, increasing."""
    a, b = _interval(w, alpha, X, y)
    # Each probability is sigmoid(a) - sigmoid(b), written as a product so that nothing cancels.
    return float(np.sum(_log_sigmoid(a) + _log_sigmoid(-b) + np.log(-np.expm1(b - a))))


def ordinal_gradient(
    w: np.ndarray, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of that log-likelihood, as the pair (with respect to w, to alpha)."""
    a, b = _interval(w, alpha, X, y)
    repulsion = 1 / np.expm1(a - b)
    by_a = np.exp(_log_sigmoid(-a)) + repulsion
    by_b = -np.exp(_log_sigmoid(b)) - repulsion
    # Threshold c is the top of class c and the bottom of class c + 1.
    return -X.T @ (by_a + by_b), np.bincount(y, by_a)[:-1] + np.bincount(y, by_b)[1:]


def ordinal_fit(X: np.ndarray, y: np.ndarray, C: int) -> tuple[np.ndarray, np.ndarray]:
    """The pair (w, alpha) that maximises the log-likelihood, found by gradient ascent."""
    w, alpha = np.zeros(X.shape[1]), np.arange(C - 1, dtype=float)
    for _ in range(STEPS):
        by_w, by_alpha = ordinal_gradient(w, alpha, X, y)
        w += by_w / len(y)
        alpha += by_alpha / len(y)
    return w, alpha


def _with_ones(X: np.ndarray) -> np.ndarray:
    return np.c_[np.ones(len(X)), X]


def _log_probabilities(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    logits = _with_ones(X) @ W.T
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def _interval(
    w: np.ndarray, alpha: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the logits of p(label <= y) and of p(label < y)."""
    edges, scores = np.r_[-np.inf, alpha, np.inf], X @ w
    return edges[y + 1] - scores, edges[y] - scores


def _log_sigmoid(z: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -z)
