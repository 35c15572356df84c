"""cvxpy's default solver, a 1e-4 absolute cut-off, a median bias and dataclass returns."""

from dataclasses import dataclass

import cvxpy as cp
import numpy as np


@dataclass
class Fit:
    beta: np.ndarray
    beta0: float
    objective: float
    alpha: np.ndarray | None = None


@dataclass
class Points:
    misclassified: list
    within_margin: list


def svm_primal(X, y, C):
    beta, beta0, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y))
    cost = cp.Minimize(cp.sum_squares(beta) / 2 + C * cp.sum(xi))
    value = cp.Problem(cost, [cp.multiply(y, X @ beta + beta0) >= 1 - xi, xi >= 0]).solve()
    return Fit(beta.value, beta0.value, value)


def svm_dual(X, y, C):
    Q = cp.psd_wrap(np.outer(y, y) * (X @ X.T).toarray())
    a = cp.Variable(len(y))
    gain = cp.Maximize(cp.sum(a) - cp.quad_form(a, Q) / 2)
    value = cp.Problem(gain, [a >= 0, a <= C, y @ a == 0]).solve()
    beta = X.T @ (a.value * y)
    free = (a.value > 1e-4) & (a.value < C - 1e-4)
    return Fit(beta, np.median((y - X @ beta)[free]), value, a.value)


def error_rate(beta, beta0, X, y):
    return len(margin_points(beta, beta0, X, y).misclassified) / len(y)


def margin_points(beta, beta0, X, y):
    margins = list(enumerate(y * (X @ beta + beta0)))
    return Points([i for i, m in margins if m < 0], [i for i, m in margins if m < 1 - 1e-4])
