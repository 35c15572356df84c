"""Designing transformations (hw2 2.1). The statement and the figures are in features.md."""

import numpy as np


def line_to_1d(x: float) -> float:
    """Question 1: one feature of a point x of the data set `line`."""
    # The squared distance from the centre of the middle interval.
    return (x - 2) ** 2


def line_to_2d(x: float) -> list[float]:
    """Question 2: two features of a point x of the data set `line`."""
    # On a parabola, a straight line cuts off any one interval.
    return [x, x**2]


def disc_to_1d(x: np.ndarray) -> float:
    """Question 3: one feature of a point x = (x1, x2) of the data set `disc`."""
    # The squared distance from the disc's centre.
    return (x[0] - 1) ** 2 + (x[1] + 1) ** 2


def rings_to_2d(x: np.ndarray) -> list[float]:
    """Question 4: two features of a point x = (x1, x2) of the data set `rings`."""
    # The squared radius turns the rings into three intervals, as in question 2.
    return [x @ x, (x @ x) ** 2]


def rings_kernel(x: np.ndarray, z: np.ndarray) -> float:
    """Question 5: the kernel k(x, z) that corresponds to your `rings_to_2d`."""
    return (x @ x) * (z @ z) + (x @ x) ** 2 * (z @ z) ** 2
