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
    n = len(y)
    K = kernel(X, X, param)
    H = np.outer(y, y) * K
    alpha, _ = quadprog(H, np.zeros(n), -np.ones(n), -nu, y, 0, np.zeros(n), np.full(n, 1 / n))
    # A support vector strictly between the bounds has y (w0 + g) = rho. Each class gives one
    # equation, which is averaged over all such vectors to be robust.
    g = K @ (alpha * y)
    free = np.minimum(alpha, 1 / n - alpha) > 1e-6 / n
    above, below = np.mean(g[free & (y > 0)]), np.mean(g[free & (y < 0)])
    return {"alpha": alpha, "w0": -(above + below) / 2, "rho": (above - below) / 2}
