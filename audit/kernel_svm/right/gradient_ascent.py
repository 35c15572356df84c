"""Labels 0 and 1, fixed steps without a penalty, and names as people type them."""

import numpy as np
from scipy.special import expit

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return {"Set 1": " Linear", "Set 2": "second-order polynomial", "Set 3": "Gaussian kernel"}


def digit_errors(X, y, X_test, y_test):
    def error(kernel, param):
        f = svm_discrim_func(X_test, svm_train(X, y, kernel, param, C=1000))
        return round(np.mean(f * y_test < 0), 3)

    return {
        "linear": error(Klinear, 0),
        "quadratic": error(Kpoly, 2),
        "gaussian": error(Kgaussian, 1.5),
    }


def logistic_train(X, y):
    target = (y + 1) / 2
    w, w0 = np.zeros(X.shape[1]), 0.0
    for _ in range(1000):
        residual = target - expit(X @ w + w0)
        w, w0 = w + 0.01 * X.T @ residual, w0 + 0.01 * residual.sum()
    return {"w": w, "w0": w0}
