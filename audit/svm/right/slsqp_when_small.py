"""SLSQP for small duals and quadprog otherwise, a 1e-6 ridge, and plain-object returns."""

import numpy as np
from scipy import optimize, sparse

from toolbox import quadprog


class Record:
    def __init__(self, **fields):
        self.__dict__.update(fields)


def svm_primal(X, y, C):
    n, d = X.shape
    H = sparse.diags(np.r_[0, np.ones(d), np.zeros(n)])
    A = sparse.hstack([-y[:, None], sparse.diags(-y) @ X, -sparse.eye(n)], format="csc")
    lb = np.r_[np.full(1 + d, -np.inf), np.zeros(n)]
    z, value = quadprog(H, np.r_[np.zeros(1 + d), np.full(n, C)], A=A, b=-np.ones(n), lb=lb)
    return Record(beta=z[1 : d + 1], beta0=z[0], objective=value, slack=z[d + 1 :])


def svm_dual(X, y, C):
    n = len(y)
    Q = np.outer(y, y) * (X @ X.T).toarray() + 1e-6 * np.eye(n)
    alpha = None
    if n <= 100:
        result = optimize.minimize(
            lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
            np.zeros(n),
            jac=True,
            method="SLSQP",
            bounds=[(0, C)] * n,
            constraints={"type": "eq", "fun": lambda a: a @ y, "jac": lambda a: y},
            options={"maxiter": 1000, "ftol": 1e-12},
        )
        alpha = result.x if result.success else None
    if alpha is None:
        alpha, _ = quadprog(Q, -np.ones(n), Aeq=y, beq=0, lb=np.zeros(n), ub=np.full(n, C))
    beta = X.T @ (alpha * y)
    beta0 = np.median((y - X @ beta)[(alpha > 1e-5) & (alpha < C - 1e-5)])
    return Record(alpha=alpha, beta=beta, beta0=beta0, objective=alpha.sum() - beta @ beta / 2)


def error_rate(beta, beta0, X, y):
    return float(np.mean(np.where(X @ beta >= -beta0, 1, -1) != y))


def margin_points(beta, beta0, X, y):
    m = y * (X @ beta + beta0)
    wrong, inside = np.flatnonzero(m < 0), np.flatnonzero(m < 1 - 1e-4)
    return Record(misclassified=wrong, within_margin=np.setdiff1d(inside, wrong))
