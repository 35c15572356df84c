"""The SVM's dual as a quadratic program (hw2 5.1). The statement is in svm_dual_form.md."""

from typing import Any

import numpy as np


def dual_qp(X: np.ndarray, y: np.ndarray, C: float) -> dict[str, Any]:
    """The arguments with which `quadprog` solves the dual, whose variables are the n alphas.

    Returns a record of `H`, `f` and those of `A`, `b`, `Aeq`, `beq`, `lb` and `ub` that you need.
    """
    raise NotImplementedError  # replace this line with your code
