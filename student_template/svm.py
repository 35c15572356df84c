"""The soft-margin SVM as a quadratic program (hw2 5.2). The statement is in svm.md."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from toolbox import quadprog


def svm_primal(X: sp.csr_array, y: np.ndarray, C: float) -> dict[str, Any]:
    """Solve the primal problem. Returns a record of `beta`, `beta0` and `objective`."""
    raise NotImplementedError  # replace this line with your code


def svm_dual(X: sp.csr_array, y: np.ndarray, C: float) -> dict[str, Any]:
    """Solve the dual problem. Returns a record of `alpha`, `beta`, `beta0` and `objective`."""
    raise NotImplementedError  # replace this line with your code


def error_rate(beta: np.ndarray, beta0: float, X: sp.csr_array, y: np.ndarray) -> float:
    """The fraction of the rows of X, from 0 to 1, that this classifier gets wrong."""
    raise NotImplementedError  # replace this line with your code


def margin_points(beta: np.ndarray, beta0: float, X: sp.csr_array, y: np.ndarray) -> dict[str, Any]:
    """A record of two lists of row indices, from 0: `misclassified` and `within_margin`.

    A point is within the margin when y f(x) < 1 - 1e-4; misclassified points may be left out.
    """
    raise NotImplementedError  # replace this line with your code
