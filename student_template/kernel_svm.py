"""Experiments with kernel SVMs (ps3 2.1 and 2.2). The statement is in kernel_svm.md."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from svmtools import svm_discrim_func, svm_train
from toolbox import Kgaussian, Klinear, Kpoly


def best_kernels() -> dict[int, str]:
    """2.1: for each of the sets 1, 2 and 3, one of "linear", "quadratic" and "gaussian"."""
    raise NotImplementedError  # replace this line with your code


def digit_errors(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> dict[str, float]:
    """2.2: a record of the test errors of three SVMs: `linear`, `quadratic` and `gaussian`."""
    raise NotImplementedError  # replace this line with your code


def logistic_train(X: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """2.2: a record of `w` and `w0`, where P(y = +1 | x) = 1 / (1 + exp(-w0 - w . x))."""
    raise NotImplementedError  # replace this line with your code
