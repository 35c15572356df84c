"""CVXOPT at its defaults, averages weighted by distance from the bounds, np.matrix returns."""

import numpy as np
from cvxopt import matrix, solvers


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    P = matrix(np.outer(y, y) * K)
    G = matrix(np.vstack([-np.ones(n), np.eye(n), -np.eye(n)]))
    h = matrix(np.r_[-nu, np.full(n, 1 / n), np.zeros(n)])
    result = solvers.qp(P, matrix(np.zeros(n)), G, h, matrix(y[None, :]), matrix(0.0))
    alpha = np.ravel(result["x"])
    score = K @ (alpha * y)
    trust = (alpha * (1 / n - alpha)) ** 2
    plus = np.average(score, weights=trust * (y > 0))
    minus = np.average(score, weights=trust * (y < 0))
    return {
        "alpha": np.matrix(alpha),
        "w0": np.matrix(-(plus + minus) / 2),
        "rho": np.matrix((plus - minus) / 2),
    }
