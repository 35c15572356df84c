"""A named map, and two points."""

import math

import numpy as np


def first_kernel():
    def phi(x):
        return np.array([1, math.sqrt(2) * x, x * x])

    return phi


def second_kernel():
    return np.array([0, 1])
