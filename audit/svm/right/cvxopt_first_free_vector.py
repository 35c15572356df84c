"""Ridges, slacks first, the dual on CVXOPT with small alphas zeroed, the bias from one vector."""

import numpy as np
from cvxopt import matrix, solvers, spmatrix
from scipy import sparse

from toolbox import quadprog


def svm_primal(X, y, C):
    n, d = X.shape
    margins = sparse.hstack([sparse.eye(n), y[:, None], X.multiply(y[:, None])])
    A = -sparse.vstack([margins, sparse.eye(n, n + 1 + d)])
    H = sparse.diags([1e-6] * (n + 1) + [1.0] * d)
    f, b = np.r_[np.full(n, C), np.zeros(1 + d)], np.r_[-np.ones(n), np.zeros(n)]
    x, value = quadprog(H, f, A, b)
    return {"beta": matrix(x[n + 1 :]), "beta0": x[n], "objective": value}


def svm_dual(X, y, C):
    n = len(y)
    P = np.outer(y, y) * (X @ X.T).toarray() + 1e-6 * np.eye(n)
    G = spmatrix([-1.0] * n + [1.0] * n, range(2 * n), [*range(n)] * 2)
    h = matrix(np.r_[np.zeros(n), np.full(n, C)])
    result = solvers.qp(matrix(P), matrix(-np.ones(n)), G, h, matrix(y[None, :]), matrix(0.0))
    alpha = np.ravel(result["x"])
    alpha[alpha < 1e-6] = 0
    beta = X.T @ (alpha * y)
    i = np.flatnonzero((alpha > 0) & (alpha < C - 1e-6))[0]
    beta0 = y[i] - X[[i]] @ beta
    return {"alpha": alpha, "beta": beta, "beta0": beta0, "objective": result["primal objective"]}


def error_rate(beta, beta0, X, y):
    return np.mean(np.where(X @ beta + beta0 >= 0, 1, -1) != y)


def margin_points(beta, beta0, X, y):
    f = X @ beta + beta0
    return {"misclassified": np.where(y * f <= 0), "within_margin": np.argwhere(abs(f) < 0.9999)}
