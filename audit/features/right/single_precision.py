"""Reciprocals and logarithms, in single precision."""

import numpy as np


def line_to_1d(x):
    return np.float32(1 / abs(x - 2))


def line_to_2d(x):
    return np.float32([x, np.log(x + 4)])


def disc_to_1d(x):
    return np.log(np.float32(np.hypot(x[0] - 1, x[1] + 1)))


def rings_to_2d(x):
    return np.float32([x @ x, np.log(x @ x)])


def rings_kernel(x, z):
    return (x @ x) * (z @ z) + np.log(x @ x) * np.log(z @ z)
