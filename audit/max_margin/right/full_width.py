"""The margin as the whole gap, and a named tuple."""

import math
from collections import namedtuple


def direction():
    return [0, 1, 1]


def margin():
    return 2 * math.sqrt(2)


def solution():
    return namedtuple("Solution", "w0 w")(-1, [0, 1 / 2, 1 / 2])


def discriminant(w, w0, x):
    return sum(a * b for a, b in zip(w, [1, math.sqrt(2) * x, x**2], strict=True)) + w0
