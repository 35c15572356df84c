"""Centres that are off but good enough, a padded feature, and a multiplied-out kernel."""


def line_to_1d(x):
    return (x - 1.2) ** 2


def line_to_2d(x):
    return [(x - 2.9) ** 2, 0]


def disc_to_1d(x):
    x -= [0.7, -0.6]
    return abs(x).sum() + x @ x


def rings_to_2d(x):
    return [(x @ x - 6.25) ** 2, 0]


def rings_kernel(x, z):
    p = (x @ x) * (z @ z) - 6.25 * (x @ x + z @ z)
    return p**2 + 2 * 6.25**2 * p + 6.25**4
