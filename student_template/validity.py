"""Kernel or not? (hw2 2.2). The statement is in validity.md."""

from collections.abc import Callable

import numpy as np

FeatureMap = Callable[[float], list[float]]


def first_kernel() -> FeatureMap | list[float]:
    """For k(x, z) = (x z + 1)^2: a feature map if it is valid, or else points that refute it."""
    raise NotImplementedError  # replace this line with your code


def second_kernel() -> FeatureMap | list[float]:
    """For k(x, z) = (x z - 1)^3: a feature map if it is valid, or else points that refute it."""
    raise NotImplementedError  # replace this line with your code
