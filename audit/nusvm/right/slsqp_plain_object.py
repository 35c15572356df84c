"""SLSQP from a feasible start, a 1e-6 relative cut-off, and a plain object returned."""

import numpy as np
from scipy.optimize import LinearConstraint, minimize


class Model:
    def __init__(self, alpha, score, y, free):
        plus, minus = np.median(score[free & (y > 0)]), np.median(score[free & (y < 0)])
        self.alpha = alpha
        self.w0 = -(plus + minus) / 2
        self.rho = (plus - minus) / 2


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    Q = np.outer(y, y) * K / np.diag(K).mean()
    start = nu * n / 2 / np.where(y > 0, np.sum(y > 0), np.sum(y < 0))
    u = minimize(
        lambda u: u @ Q @ u / 2,
        start,
        jac=lambda u: Q @ u,
        method="SLSQP",
        bounds=[(0, 1)] * n,
        constraints=LinearConstraint(np.vstack([y, np.ones(n)]), [0, nu * n], [0, nu * n]),
        options={"maxiter": 1000, "ftol": 1e-14},
    ).x
    return Model(u / n, K @ (u * y) / n, y, (u > 1e-6) & (u < 1 - 1e-6))
