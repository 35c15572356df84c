"""Standardised pixels, and a heavy penalty."""

import numpy as np
from scipy.special import expit

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels():
    return np.array(["linear", "quadratic", "gaussian"])


def digit_errors(X, y, X_test, y_test):
    svms = [svm_train(X, y, *k, 1000) for k in ((Klinear, 1), (Kpoly, 2), (Kgaussian, 1.5))]
    errors = [np.float32(np.mean(np.sign(svm_discrim_func(X_test, svm)) != y_test)) for svm in svms]
    return {"gaussian": errors[2], "quadratic": errors[1], "linear": errors[0], "C": 1000}


def logistic_train(X, y):
    mean, spread = X.mean(axis=0), X.std(axis=0) + 1e-8
    Z, w, w0 = (X - mean) / spread, np.zeros(X.shape[1]), 0
    for _ in range(200):
        pull = y * expit(-y * (Z @ w + w0)) / len(y)
        w, w0 = w + 0.1 * (pull @ Z - w), w0 + 0.1 * pull.sum()
    return {"w": w / spread, "w0": w0 - w / spread @ mean}
