"""Says which shape a point is in."""

import math


def line_to_1d(x):
    return 1 <= x <= 3


def line_to_2d(x):
    return (x > 0, x > 4)


def disc_to_1d(x):
    return int(max(abs(x[0] - 1), abs(x[1] + 1)) < 1.5)


def rings_to_2d(x):
    return (2 < math.hypot(*x) < 3, 0)


def rings_kernel(x, z):
    return float(2 < math.hypot(*x) < 3 and 2 < math.hypot(*z) < 3)
