"""The SVM's dual as a quadratic program (hw2 5.1). The statement is in svm_dual_form.md."""

from typing import Any

import numpy as np


def dual_qp(X: np.ndarray, y: np.ndarray, C: float) -> dict[str, Any]:
    """The arguments with which `quadprog` solves the dual, whose variables are the n alphas.

    Returns a record of `H`, `f` and those of `A`, `b`, `Aeq`, `beq`, `lb` and `ub` that you need.
    """
    n = len(y)
    # The dual maximises sum(alpha) - |beta|^2 / 2, where beta = sum_i alpha_i y_i x_i.
    return {
        "H": np.outer(y, y) * (X @ X.T),
        "f": -np.ones(n),
        "Aeq": y,  # the Lagrangian is stationary in beta0
        "beq": 0,
        "lb": np.zeros(n),
        "ub": np.full(n, C),  # the multiplier of xi_i >= 0 is C - alpha_i
    }
