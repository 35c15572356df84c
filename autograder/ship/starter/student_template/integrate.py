"""Numerical integration. The statement is in integrate.md."""

import numpy as np


def trapezoid(x: np.ndarray, y: np.ndarray) -> float:
    """The area under the straight lines that join the points (x[i], y[i])."""
    raise NotImplementedError  # replace this line with your code
