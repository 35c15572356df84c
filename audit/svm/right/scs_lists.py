"""SCS at its defaults, a 1e-4 relative cut-off, a median bias and plain lists returned."""

import cvxpy as cp
import numpy as np


def svm_primal(X, y, C):
    xi, b, w = cp.Variable(len(y), nonneg=True), cp.Variable(), cp.Variable(X.shape[1])
    cost = cp.Minimize(C * cp.sum(xi) + 0.5 * cp.sum_squares(w))
    value = cp.Problem(cost, [cp.multiply(y, X @ w + b) + xi >= 1]).solve(solver=cp.SCS)
    return {"beta": w.value.tolist(), "beta0": float(b.value), "objective": value}


def svm_dual(X, y, C):
    a = cp.Variable(len(y), nonneg=True)
    Q = cp.psd_wrap(np.outer(y, y) * (X @ X.T).toarray())
    gain = cp.Maximize(cp.sum(a) - 0.5 * cp.quad_form(a, Q))
    value = cp.Problem(gain, [a <= C, a @ y == 0]).solve(solver=cp.SCS)
    alpha = np.clip(a.value, 0, C)
    beta = X.T @ (alpha * y)
    free = np.minimum(alpha, C - alpha) > 1e-4 * alpha.max()
    beta0 = float(np.median((y - X @ beta)[free]))
    return {"alpha": alpha.tolist(), "beta": beta.tolist(), "beta0": beta0, "objective": value}


def error_rate(beta, beta0, X, y):
    scores = X @ np.array(beta) + beta0
    return sum(scores[i] * y[i] < 0 for i in range(len(y))) / len(y)


def margin_points(beta, beta0, X, y):
    margins = y * (X @ np.array(beta) + beta0)
    worst_first = np.argsort(margins).tolist()
    return {
        "misclassified": [i for i in worst_first if margins[i] < 0],
        "within_margin": [i for i in worst_first if 0 <= margins[i] < 1 - 1e-4],
    }
