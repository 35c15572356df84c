"""The course toolbox: `quadprog`, which solves quadratic programs, and three kernels.

To use them you need only their docstrings. They need qp_solver.py in the same folder.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from qp_solver import QuadprogError, as_rows, inner_products, minimise

__all__ = ["Kgaussian", "Klinear", "Kpoly", "QuadprogError", "quadprog"]


def quadprog(
    H: Any,
    f: Any,
    A: Any = None,
    b: Any = None,
    Aeq: Any = None,
    beq: Any = None,
    lb: Any = None,
    ub: Any = None,
) -> tuple[np.ndarray, float]:
    """Minimise x'Hx/2 + f'x subject to A x <= b, Aeq x = beq and lb <= x <= ub.

    Returns the minimiser x, of shape (n,), and the minimum. Matrices may be dense or sparse, a
    single constraint may be a vector, bounds may be scalars or infinite, and None or [] leaves a
    part out. As in MATLAB, an entry of x that belongs on a bound may come back very near it, not
    on it, so compare with a tolerance.

    Raises QuadprogError, a ValueError whose message says which, if the problem is mis-shaped,
    non-convex, infeasible or unbounded.

    >>> x, fval = quadprog([[2, 0], [0, 2]], [0, 0], Aeq=[1, 1], beq=2)
    >>> x.round(6).tolist(), round(fval, 6)
    ([1.0, 1.0], 2.0)
    """
    given = {"H": H, "f": f, "A": A, "b": b, "Aeq": Aeq, "beq": beq, "lb": lb, "ub": ub}
    return minimise(given)


def Klinear(U: Any, V: Any, param: Any = None) -> np.ndarray:
    """The matrix of u.v for each row u of U and each row v of V; param is ignored."""
    return inner_products(*as_rows(U, V))


def Kpoly(U: Any, V: Any, param: float) -> np.ndarray:
    """The matrix of (1 + u.v) ** param for each row u of U and each row v of V."""
    return (1 + Klinear(U, V)) ** param


def Kgaussian(U: Any, V: Any, param: float) -> np.ndarray:
    """The matrix of exp(-|u - v|^2 / (2 param^2)) for each row u of U and each row v of V."""
    U, V = as_rows(U, V)
    if not sp.issparse(U) and len(V):
        centre = V.mean(axis=0)  # far from the origin, the expansion below would lose its digits
        U, V = U - centre, V - centre
    squared = (U * U).sum(axis=1)[:, None] + (V * V).sum(axis=1) - 2 * inner_products(U, V)
    return np.exp(np.maximum(squared, 0) / (-2 * np.square(param, dtype=float)))
