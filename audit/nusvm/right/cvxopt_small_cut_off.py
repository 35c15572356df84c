"""CVXOPT at its defaults with a ridge, the sum as an equality, and a cut-off of only 1e-7."""

import numpy as np
from cvxopt import matrix, solvers


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    P = np.outer(y, y) * K + 1e-6 * np.eye(n)
    G, h = np.r_[np.eye(n), -np.eye(n)], np.r_[np.full(n, 1 / n), np.zeros(n)]
    A, b = np.array([y, np.ones(n)]), np.array([0, nu])
    alpha = np.ravel(solvers.qp(*map(matrix, (P, np.zeros(n), G, h, A, b)))["x"])
    g = K @ (alpha * y)
    free = (alpha > 1e-7) & (alpha < 1 / n - 1e-7)
    plus, minus = g[free & (y > 0)].mean(), g[free & (y < 0)].mean()
    return {"alpha": alpha, "w0": -(plus + minus) / 2, "rho": (plus - minus) / 2}
