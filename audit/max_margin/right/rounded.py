"""Decimals from a calculator."""


def direction():
    return (0, 0.707, 0.707)


def margin():
    return 1.41


def solution():
    return {"w": (0, 0.707 / 1.41, 0.707 / 1.41), "w0": -1.0}


def discriminant(w, w0, x):
    return w0 + w[0] + 1.414 * w[1] * x + w[2] * x * x
