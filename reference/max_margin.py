"""The maximum margin for two points (ps3 1.3). The statement is in max_margin.md."""

from typing import Any

import numpy as np


def direction() -> list[float]:
    """1.3a: any three numbers that point the same way as the optimal w."""
    # The best boundary bisects phi(x1) = (1, 0, 0) and phi(x2) = (1, 2, 2) at right angles, so w
    # points from the negative example to the positive one.
    return [0, 2, 2]


def margin() -> float:
    """1.3b: the largest margin that can be reached, in feature space."""
    # Half the distance between the two feature vectors.
    return np.sqrt(8) / 2


def solution() -> dict[str, Any]:
    """1.3c: a record of the optimal `w` (three numbers) and `w0`."""
    # The margin is 1 / |w|, which fixes the length. Both constraints are tight, which fixes w0.
    return {"w": [0, 0.5, 0.5], "w0": -1}


def discriminant(w: np.ndarray, w0: float, x: float) -> float:
    """1.3d: the value at the single number x of the discriminant with the given w and w0."""
    return w0 + w @ [1, np.sqrt(2) * x, x**2]
