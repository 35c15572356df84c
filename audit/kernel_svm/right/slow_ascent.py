"""The small steps on the mean gradient that the statement says are enough."""

import numpy as np
from scipy.special import expit

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return "linear", "quadratic", "gaussian"


def digit_errors(X, y, X_test, y_test):
    kernels = {"linear": (Klinear, 1), "quadratic": (Kpoly, 2), "gaussian": (Kgaussian, 1.5)}
    svms = {name: svm_train(X, y, *kernel, 1000) for name, kernel in kernels.items()}
    return {name: np.mean(y_test * svm_discrim_func(X_test, svm) < 0) for name, svm in svms.items()}


def logistic_train(X, y):
    w, w0 = np.zeros(X.shape[1]), 0
    for _ in range(1000):
        pull = y * expit(-y * (X @ w + w0)) / len(y)
        w, w0 = w + 0.01 * pull @ X, w0 + 0.01 * pull.sum()
    return {"w": w, "w0": w0}
