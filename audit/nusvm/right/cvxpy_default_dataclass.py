"""cvxpy's default solver, a 1e-5 absolute cut-off, per-class medians and a dataclass."""

from dataclasses import dataclass

import cvxpy as cp
import numpy as np


@dataclass
class Model:
    alpha: np.ndarray
    w0: float
    rho: float


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    a = cp.Variable(n)
    cost = cp.quad_form(a, cp.psd_wrap(np.outer(y, y) * K)) / 2
    cp.Problem(cp.Minimize(cost), [a >= 0, a <= 1 / n, y @ a == 0, cp.sum(a) >= nu]).solve()
    alpha = a.value
    score = K @ (alpha * y)
    free = (alpha > 1e-5) & (alpha < 1 / n - 1e-5)
    top, bottom = (np.median(score[free & (y == label)]) for label in (1, -1))
    return Model(alpha, -(top + bottom) / 2, (top - bottom) / 2)
