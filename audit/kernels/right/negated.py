"""Signs that cancel, padding with zeros, and an f that overwrites its point."""

from functools import reduce

import numpy as np


def product_features(phi1, phi2):
    return np.r_[0, -np.repeat(phi1, len(phi2)) * np.tile(phi2, len(phi1))]


def f(x):
    x **= 2
    return -1 / np.sqrt(x.sum())


def normalised_cubic(constant, linear, scale, add, multiply):
    return reduce(multiply, [add(constant, scale(f, linear)) for _ in range(3)])
