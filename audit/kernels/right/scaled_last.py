"""(|x| |z| + x.z)^3, divided by the lengths only at the end."""

import numpy as np


def product_features(phi1, phi2):
    return np.kron(phi1, phi2)


def normalised_cubic(K0, K1, scale, add, multiply):
    base = add(scale(np.linalg.norm, K0), K1)
    return scale(lambda x: np.linalg.norm(x) ** -3, multiply(base, base, base))
