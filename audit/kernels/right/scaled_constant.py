"""The lengths as a kernel of their own, by keyword, with a step that is never used."""

import numpy as np


def product_features(phi1, phi2):
    return np.matrix(phi1).T * np.matrix(phi2)


def normalised_cubic(constant, linear, scale, add, multiply):
    scale(lambda x: x, linear)
    lengths = scale(f=lambda x: 1 / np.sqrt(np.sum(x**2, keepdims=True)), K=constant)
    base = add(K1=constant, K2=multiply(lengths, linear))
    return multiply(base, multiply(base, base))
