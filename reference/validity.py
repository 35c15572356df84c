"""Kernel or not? (hw2 2.2). The statement is in validity.md."""

from collections.abc import Callable

import numpy as np

FeatureMap = Callable[[float], list[float]]


def first_kernel() -> FeatureMap | list[float]:
    """For k(x, z) = (x z + 1)^2: a feature map if it is valid, or else points that refute it."""
    # It expands to x^2 z^2 + 2 x z + 1, and each term splits evenly between x and z.
    return lambda x: [x**2, np.sqrt(2) * x, 1]


def second_kernel() -> FeatureMap | list[float]:
    """For k(x, z) = (x z - 1)^3: a feature map if it is valid, or else points that refute it."""
    # k(0, 0) = -1, but a feature vector's squared length cannot be negative.
    return [0.0]
