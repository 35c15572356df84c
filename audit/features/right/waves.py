"""Periodic features, and a kernel by the angle-difference formula."""

from math import cos, hypot, pi, sin


def line_to_1d(x):
    return cos(pi * (x - 2) / 4)


def line_to_2d(x):
    return cos(pi * x / 4), sin(pi * x / 4)


def disc_to_1d(x):
    return cos(hypot(x[0] - 1, x[1] + 1))


def rings_to_2d(x):
    angle = pi * hypot(*x) / 2
    return cos(angle), sin(angle)


def rings_kernel(x, z):
    return cos(pi * (hypot(*x) - hypot(*z)) / 2)
