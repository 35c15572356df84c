"""Column vectors, computed from the features."""

import numpy as np


def phi(x):
    return np.array([[1], [2**0.5 * x], [x**2]])


def direction():
    return phi(2**0.5) - phi(0)


def margin():
    return np.sqrt(direction().T @ direction()) / 2


def solution():
    w = direction() / np.linalg.norm(direction()) / margin()
    return {"w": w, "w0": 1 - w.T @ phi(2**0.5)}


def discriminant(w, w0, x):
    return w @ phi(x) + w0
