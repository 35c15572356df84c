"""The maximum margin for two points (ps3 1.3). The statement is in max_margin.md."""

from typing import Any

import numpy as np


def direction() -> list[float]:
    """1.3a: any three numbers that point the same way as the optimal w."""
    raise NotImplementedError  # replace this line with your code


def margin() -> float:
    """1.3b: the largest margin that can be reached, in feature space."""
    raise NotImplementedError  # replace this line with your code


def solution() -> dict[str, Any]:
    """1.3c: a record of the optimal `w` (three numbers) and `w0`."""
    raise NotImplementedError  # replace this line with your code


def discriminant(w: np.ndarray, w0: float, x: float) -> float:
    """1.3d: the value at the single number x of the discriminant with the given w and w0."""
    raise NotImplementedError  # replace this line with your code
