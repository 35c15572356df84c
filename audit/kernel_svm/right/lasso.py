"""An L1 penalty by proximal steps, and a named tuple."""

from collections import namedtuple

import numpy as np
from scipy.special import expit

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return {"set1": "linear", "set2": "polynomial of degree 2", "set3": "gauss"}


def digit_errors(X, y, X_test, y_test):
    svms = [svm_train(X, y, *k, 1e3) for k in ((Klinear, 1), (Kpoly, 2), (Kgaussian, 1.5))]
    errors = [sum(svm_discrim_func(X_test, svm) * y_test <= 0) / len(y_test) for svm in svms]
    return namedtuple("Errors", "linear quadratic gaussian")(*errors)


def logistic_train(X, y):
    w, w0 = np.zeros(X.shape[1]), 0
    for _ in range(2000):
        pull = 0.003 * y * expit(-y * (X @ w + w0))
        w, w0 = w + pull @ X, w0 + pull.sum()
        w = np.sign(w) * np.maximum(abs(w) - 0.003, 0)
    return {"w": list(w), "w0": w0}
