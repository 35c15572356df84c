"""Huge, tiny and shifted features."""


def line_to_1d(x):
    return 1e6 - 1e-2 * (x - 2) ** 2


def line_to_2d(x):
    return [1e-30 * x, 1e30 * x**2]


def disc_to_1d(x):
    return 1e-200 * ((x[0] - 1) ** 2 + (x[1] + 1) ** 2)


def rings_to_2d(x):
    return [1e8 * (x @ x), 1e-8 * (x @ x) ** 2]


def rings_kernel(x, z):
    return sum(a * b for a, b in zip(rings_to_2d(x), rings_to_2d(z), strict=True))
