"""Clarabel on a factored kernel; w0 and rho are the multipliers of the two constraints."""

from types import SimpleNamespace

import cvxpy as cp
import numpy as np


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    values, vectors = np.linalg.eigh(kernel(X, X, param))
    keep = values > 1e-13 * values.max()
    features = vectors[:, keep] * np.sqrt(values[keep])
    alpha = cp.Variable(n, nonneg=True)
    balance, mass = y @ alpha == 0, cp.sum(alpha) >= nu
    gain = -0.5 * cp.sum_squares((features.T * y) @ alpha)
    problem = cp.Problem(cp.Maximize(gain), [balance, mass, alpha <= 1 / n])
    problem.solve(solver=cp.CLARABEL)
    return SimpleNamespace(
        alpha=alpha.value, w0=balance.dual_value, rho=mass.dual_value, status=problem.status
    )
