"""Gaussian bumps, whose values span dozens of orders of magnitude."""

import numpy as np


def line_to_1d(x):
    return np.exp(-5 * (x - 2) ** 2)


def line_to_2d(x):
    return [np.exp(-3 * x), np.exp(-6 * x)]


def disc_to_1d(x):
    return np.exp(-9 * np.sum((x - [1, -1]) ** 2))


def rings_to_2d(x):
    return [np.exp(-3 * x @ x), np.exp(-6 * x @ x)]


def rings_kernel(x, z):
    return np.exp(-3 * (x @ x + z @ z)) + np.exp(-6 * (x @ x + z @ z))
