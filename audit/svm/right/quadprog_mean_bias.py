"""toolbox.quadprog with sparse blocks, no ridge, a 1e-6 relative cut-off and a mean bias."""

import numpy as np
from scipy import sparse

from toolbox import quadprog


def svm_primal(X, y, C):
    n, d = X.shape
    H = sparse.diags(np.r_[np.ones(d), np.zeros(n + 1)])
    f = np.r_[np.zeros(d + 1), np.full(n, C)]
    A = -sparse.hstack([sparse.diags(y) @ X, y[:, None], sparse.eye(n)])
    z, value = quadprog(H, f, A, -np.ones(n), lb=np.r_[np.full(d + 1, -np.inf), np.zeros(n)])
    return {"beta": z[:d], "beta0": z[d], "objective": value}


def svm_dual(X, y, C):
    n = len(y)
    H = np.outer(y, y) * (X @ X.T).toarray()
    alpha, value = quadprog(H, -np.ones(n), None, None, y, 0, np.zeros(n), np.full(n, C))
    beta = X.T @ (alpha * y)
    cut = 1e-6 * alpha.max()
    free = (alpha > cut) & (alpha < C - cut)
    beta0 = np.mean((y - X @ beta)[free])
    return {"alpha": alpha, "beta": beta, "beta0": beta0, "objective": value}


def error_rate(beta, beta0, X, y):
    return float(np.mean(np.sign(X @ beta + beta0) != y))


def margin_points(beta, beta0, X, y):
    margins = y * (X @ beta + beta0)
    return {
        "misclassified": np.flatnonzero(margins < 0),
        "within_margin": np.flatnonzero(margins < 1 - 1e-4),
    }
