"""CVXOPT at its defaults, beta read off the primal in the rows' span, np.matrix returns."""

import numpy as np
from cvxopt import matrix, solvers, spmatrix
from scipy import sparse


def to_cvxopt(M):
    M = sparse.coo_array(M)
    return spmatrix(M.data.tolist(), M.row.tolist(), M.col.tolist(), M.shape)


def svm_primal(X, y, C):
    values, vectors = np.linalg.eigh((X @ X.T).toarray())
    keep = values > 1e-12 * values.max()
    root, U = np.sqrt(values[keep]), vectors[:, keep]
    n, r = U.shape
    P = to_cvxopt(sparse.diags(np.r_[np.ones(r), np.zeros(n + 1)]))
    q = matrix(np.r_[np.zeros(r + 1), np.full(n, C)])
    G = -np.block([[y[:, None] * U * root, y[:, None], np.eye(n)], [np.eye(n, r + 1 + n, r + 1)]])
    result = solvers.qp(P, q, matrix(G), matrix(np.r_[-np.ones(n), np.zeros(n)]))
    z = np.ravel(result["x"])
    beta = np.matrix(X.T @ (U @ (z[:r] / root)))
    return {"beta": beta, "beta0": z[r], "objective": result["primal objective"]}


def svm_dual(X, y, C):
    n = len(y)
    P = matrix(np.outer(y, y) * (X @ X.T).toarray())
    G = to_cvxopt(sparse.vstack([-sparse.eye(n), sparse.eye(n)]))
    h = matrix(np.r_[np.zeros(n), np.full(n, C)])
    result = solvers.qp(P, matrix(-np.ones(n)), G, h, matrix(y[None, :]), matrix(0.0))
    alpha = np.ravel(result["x"])
    beta = X.T @ (alpha * y)
    cut = 1e-5 * alpha.max()
    free = (alpha > cut) & (alpha < C - cut)
    return {
        "alpha": np.matrix(alpha).T,
        "beta": np.matrix(beta).T,
        "beta0": np.median((y - X @ beta)[free]),
        "objective": result["primal objective"],
    }


def error_rate(beta, beta0, X, y):
    return np.count_nonzero(np.sign(X @ np.ravel(beta) + beta0) - y) / len(y)


def margin_points(beta, beta0, X, y):
    m, rows = y * (X @ np.ravel(beta) + beta0), np.arange(len(y))
    return {"misclassified": rows[m < 0], "within_margin": rows[m < 1 - 1e-4]}
