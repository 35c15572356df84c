"""An SVM of its own on CVXOPT, and ten Newton steps with next to no penalty."""

import numpy as np
from cvxopt import matrix, solvers
from scipy.special import expit

from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return ["Klinear", "Kpoly", "Kgaussian"]


def digit_errors(X, y, X_test, y_test):
    n, errors = len(y), {}
    box = np.r_[-np.eye(n), np.eye(n)], np.repeat([0.0, 1000], n)
    for name, k, p in ("linear", Klinear, 0), ("quadratic", Kpoly, 2), ("gaussian", Kgaussian, 1.5):
        parts = np.outer(y, y) * k(X, X, p), -np.ones(n), *box, y[None], 0.0
        signed = y * np.ravel(solvers.qp(*map(matrix, parts))["x"])
        w0 = np.median((y - k(X, X, p) @ signed)[abs(signed) > 0.05 * abs(signed).max()])
        errors[name] = np.mean(np.sign(k(X_test, X, p) @ signed + w0) != y_test)
    return errors


def logistic_train(X, y):
    A = np.c_[np.ones(len(y)), X]
    w = np.zeros(A.shape[1])
    for _ in range(10):
        p = expit(A @ w)
        w += np.linalg.solve(A.T * (p * (1 - p)) @ A + 1e-6 * np.eye(len(w)), A.T @ ((y > 0) - p))
    return {"w": w[1:, None], "w0": w[:1]}
