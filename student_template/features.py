"""Designing transformations (hw2 2.1). The statement and the figures are in features.md."""

import numpy as np


def line_to_1d(x: float) -> float:
    """Question 1: one feature of a point x of the data set `line`."""
    raise NotImplementedError  # replace this line with your code


def line_to_2d(x: float) -> list[float]:
    """Question 2: two features of a point x of the data set `line`."""
    raise NotImplementedError  # replace this line with your code


def disc_to_1d(x: np.ndarray) -> float:
    """Question 3: one feature of a point x = (x1, x2) of the data set `disc`."""
    raise NotImplementedError  # replace this line with your code


def rings_to_2d(x: np.ndarray) -> list[float]:
    """Question 4: two features of a point x = (x1, x2) of the data set `rings`."""
    raise NotImplementedError  # replace this line with your code


def rings_kernel(x: np.ndarray, z: np.ndarray) -> float:
    """Question 5: the kernel k(x, z) that corresponds to your `rings_to_2d`."""
    raise NotImplementedError  # replace this line with your code
