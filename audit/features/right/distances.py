"""Plain distances, as arrays."""

import numpy as np
from numpy.linalg import norm


def line_to_1d(x):
    return np.array([abs(x - 2)])


def line_to_2d(x):
    return np.array([x, abs(x - 2)])


def disc_to_1d(x):
    return norm(x - [1, -1])


def rings_to_2d(x):
    return np.array([[norm(x)], [abs(norm(x) - 2.5)]])


def rings_kernel(x, z):
    r, s = norm(x), norm(z)
    return r * s + abs((r - 2.5) * (s - 2.5))
