"""Plain loops, and the length taken from the linear kernel."""

import math


def product_features(phi1, phi2):
    return [a * b for b in phi2 for a in phi1]


def normalised_cubic(constant, linear, scale, add, multiply):
    base = add(scale(lambda x: 1 / math.sqrt(linear(x, x)), linear), constant)
    result = constant
    for _ in range(3):
        result = multiply(result, base)
    return result
