"""The nu-SVM (ps3 3.2 and 3.3). The statement is in nusvm.md."""

from collections.abc import Callable
from typing import Any

import numpy as np

from toolbox import quadprog


def nusvm_train(
    X: np.ndarray, y: np.ndarray, kernel: Callable[..., np.ndarray], param: float, nu: float
) -> dict[str, Any]:
    """Solve the dual problem. Returns a record of `alpha` (each at most 1/n), `w0` and `rho`.

    kernel(U, V, param) is the matrix of kernel values between the rows of U and those of V.
    """
    raise NotImplementedError  # replace this line with your code
