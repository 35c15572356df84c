"""Numerical integration. The statement is in integrate.md."""

import numpy as np


def trapezoid(x: np.ndarray, y: np.ndarray) -> float:
    """The area under the straight lines that join the points (x[i], y[i])."""
    return float(np.diff(x) @ (y[:-1] + y[1:]) / 2)
