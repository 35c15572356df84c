"""Variables ordered (xi, beta0, beta), a 1e-8 ridge, one free vector, and column returns."""

import numpy as np
from scipy import sparse

import toolbox


def svm_primal(X, y, C):
    n, d = X.shape
    H = sparse.diags(np.r_[np.zeros(n + 1), np.ones(d)] + 1e-8)
    f = np.r_[C * np.ones(n), np.zeros(d + 1)]
    margin = sparse.hstack([sparse.eye(n), y[:, None], X.multiply(y[:, None])])
    A = -sparse.vstack([margin, sparse.eye(n, n + 1 + d)])
    z, value = toolbox.quadprog(H, f, A, np.r_[-np.ones(n), np.zeros(n)], [], [], [], [])
    return {"beta": z[n + 1 :, None], "beta0": z[n : n + 1], "objective": value}


def svm_dual(X, y, C):
    n = len(y)
    K = (X @ X.T).toarray()
    H = y[:, None] * K * y + 1e-8 * np.eye(n)
    one = np.ones(n)
    alpha, value = toolbox.quadprog(H, -one, [], [], y[None, :], [0], 0 * one, C * one)
    i = np.argmin(np.abs(alpha - C / 2))
    return {
        "alpha": alpha[:, None],
        "beta": (X.T @ (alpha * y))[:, None],
        "beta0": np.array([y[i] - K[i] @ (alpha * y)]),
        "objective": -value,
    }


def error_rate(beta, beta0, X, y):
    return np.array([np.sum(y * (X @ np.ravel(beta) + beta0) <= 0) / len(y)])


def margin_points(beta, beta0, X, y):
    m = y * (X @ np.ravel(beta) + beta0)
    inside = (m > 0) & (m < 0.9999)
    return {"misclassified": np.argwhere(m <= 0), "within_margin": np.argwhere(inside)}
