"""Another basis as a column, and a grid of points."""

import numpy as np


def first_kernel():
    return lambda x: np.array([[x * x + 1], [x * x - 1], [-2 * x]]) / np.sqrt(2)


def second_kernel():
    return np.linspace(-2, 2, 50)
