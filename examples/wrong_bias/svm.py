"""An example submission: right, but for the way that the dual finds its bias."""

import cvxpy as cp
import numpy as np

from toolbox import quadprog


def svm_primal(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    losses = cp.pos(1 - cp.multiply(y, X @ w + b))
    value = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(losses))).solve()
    return {"beta": w.value, "beta0": b.value, "objective": value}


def svm_dual(X, y, C):
    Z = X.multiply(y[:, None]).tocsr()
    alpha, value = quadprog(Z @ Z.T, -np.ones(len(y)), Aeq=y, beq=0, lb=0, ub=C)
    w = Z.T @ alpha
    support = alpha > 1e-5
    b = np.mean(y[support] - X[support] @ w)
    return {"alpha": alpha, "beta": w, "beta0": b, "objective": value}


def error_rate(beta, beta0, X, y):
    return np.mean(np.sign(X @ beta + beta0) != y)


def margin_points(beta, beta0, X, y):
    m = y * (X @ beta + beta0)
    return {"misclassified": np.where(m < 0)[0], "within_margin": np.where(m < 0.9999)[0]}
