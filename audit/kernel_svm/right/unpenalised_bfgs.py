"""One test row at a time, and BFGS on the plain likelihood."""

import numpy as np
from scipy.optimize import minimize

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return {"1": "linear", "2": "Quadratic", "3": "gaussian"}


def digit_errors(X, y, X_test, y_test):
    svms = [svm_train(X, y, *k, 1000) for k in ((Klinear, 1), (Kpoly, 2), (Kgaussian, 1.5))]
    errors = [
        np.mean([t * svm_discrim_func(x, svm) < 0 for x, t in zip(X_test, y_test, strict=True)])
        for svm in svms
    ]
    return dict(zip(["linear", "quadratic", "gaussian"], errors, strict=True))


def logistic_train(X, y):
    fit = minimize(lambda v: np.logaddexp(0, -y * (v[0] + X @ v[1:])).sum(), np.zeros(65))
    return {"w": fit.x[1:], "w0": fit.x[0]}
