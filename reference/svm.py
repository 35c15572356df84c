"""The soft-margin SVM as a quadratic program (hw2 5.2). The statement is in svm.md."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from toolbox import quadprog


def svm_primal(X: sp.csr_array, y: np.ndarray, C: float) -> dict[str, Any]:
    """Solve the primal problem. Returns a record of `beta`, `beta0` and `objective`."""
    n, d = X.shape
    # The variables are (beta, beta0, xi), and the margin constraints are negated to read A x <= b.
    H = sp.diags_array(np.r_[np.ones(d), np.zeros(1 + n)])
    f = np.r_[np.zeros(d + 1), np.full(n, C)]
    A = -sp.hstack([sp.diags_array(y) @ X, y[:, None], sp.eye_array(n)])
    lb = np.r_[np.full(d + 1, -np.inf), np.zeros(n)]
    x, objective = quadprog(H, f, A, -np.ones(n), lb=lb)
    return {"beta": x[:d], "beta0": x[d], "objective": objective}


def svm_dual(X: sp.csr_array, y: np.ndarray, C: float) -> dict[str, Any]:
    """Solve the dual problem. Returns a record of `alpha`, `beta`, `beta0` and `objective`."""
    n = len(y)
    H = np.outer(y, y) * (X @ X.T).toarray()
    alpha, minimum = quadprog(H, -np.ones(n), Aeq=y, beq=0, lb=np.zeros(n), ub=np.full(n, C))
    beta = X.T @ (alpha * y)
    # Only a support vector strictly between the bounds is known to lie on the margin.
    free = np.minimum(alpha, C - alpha) > 1e-6 * C
    beta0 = np.mean((y - X @ beta)[free])
    return {"alpha": alpha, "beta": beta, "beta0": beta0, "objective": -minimum}


def error_rate(beta: np.ndarray, beta0: float, X: sp.csr_array, y: np.ndarray) -> float:
    """The fraction of the rows of X, from 0 to 1, that this classifier gets wrong."""
    return float(np.mean(y * (X @ beta + beta0) < 0))


def margin_points(beta: np.ndarray, beta0: float, X: sp.csr_array, y: np.ndarray) -> dict[str, Any]:
    """A record of two lists of row indices, from 0: `misclassified` and `within_margin`.

    A point is within the margin when y f(x) < 1 - 1e-4; misclassified points may be left out.
    """
    margins = y * (X @ beta + beta0)
    return {
        "misclassified": np.flatnonzero(margins < 0),
        "within_margin": np.flatnonzero(margins < 1 - 1e-4),
    }
