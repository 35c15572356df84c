"""Stochastic gradients from a random start."""

from types import SimpleNamespace

import numpy as np

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return {3: "RBF", 2: "poly", 1: "LINEAR"}


def digit_errors(X, y, X_test, y_test):
    svms = [svm_train(X, y, *k, 1000) for k in ((Klinear, 1), (Kpoly, 2), (Kgaussian, 1.5))]
    errors = [1 - np.mean((svm_discrim_func(X_test, svm) > 0) == (y_test > 0)) for svm in svms]
    return SimpleNamespace(linear=errors[0], quadratic=errors[1], gaussian=errors[2])


def logistic_train(X, y):
    w, w0 = 0.1 * np.random.randn(X.shape[1]), 0
    for i in np.random.randint(len(y), size=3000):
        step = 0.1 * y[i] / (1 + np.exp(y[i] * (X[i] @ w + w0)))
        w, w0 = w + step * X[i], w0 + step
    return SimpleNamespace(w=w, w0=w0)
