"""Experiments with kernel SVMs (ps3 2.1 and 2.2). The statement is in kernel_svm.md."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels() -> dict[int, str]:
    """2.1: for each of the sets 1, 2 and 3, one of "linear", "quadratic" and "gaussian"."""
    return {
        1: "linear",  # two clouds of equal spread are best split by a line; more freedom fits noise
        2: "quadratic",  # the classes lie on either side of a parabola
        3: "gaussian",  # no line or conic can carve out a checkerboard
    }


def digit_errors(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> dict[str, float]:
    """2.2: a record of the test errors of three SVMs: `linear`, `quadratic` and `gaussian`."""
    kernels = {"linear": (Klinear, None), "quadratic": (Kpoly, 2), "gaussian": (Kgaussian, 1.5)}
    errors = {}
    for name, (kernel, param) in kernels.items():
        svm = svm_train(X, y, kernel, param, 1000)
        errors[name] = np.mean(np.sign(svm_discrim_func(X_test, svm)) != y_test)
    return errors


def logistic_train(X: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """2.2: a record of `w` and `w0`, where P(y = +1 | x) = 1 / (1 + exp(-w0 - w . x))."""
    rows = np.c_[X, np.ones(len(y))]

    def loss(weights: np.ndarray) -> float:
        # The digits are separable, so without a penalty the weights would grow for ever.
        return np.log1p(np.exp(-y * (rows @ weights))).sum() + weights @ weights / 2

    *w, w0 = minimize(loss, np.zeros(rows.shape[1]), method="L-BFGS-B").x
    return {"w": w, "w0": w0}
