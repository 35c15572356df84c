"""A matrix of features, and the cube expanded, with each 3 made by scaling."""

import numpy as np


def product_features(phi1, phi2):
    return phi1[:, None] * phi2


def normalised_cubic(constant, linear, scale, add, multiply):
    c = scale(lambda x: (x @ x) ** -0.5, linear)
    square = multiply(c, c)
    middle = scale(lambda x: np.sqrt(3), add(c, square))
    return add(constant, middle, multiply(square, c))
