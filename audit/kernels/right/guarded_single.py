"""Single precision, and a guard against dividing by zero."""

import numpy as np


def product_features(phi1, phi2):
    return np.einsum("i,j->ij", phi1, phi2).astype(np.float32).reshape(-1, 1)


def normalised_cubic(constant, linear, scale, add, multiply):
    base = add(constant, scale(lambda x: np.float32(1 / (np.linalg.norm(x) + 1e-6)), linear))
    return multiply(multiply(base, base), base)
