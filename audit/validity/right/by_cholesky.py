"""A map from the Gram matrix of three anchors, and a set of points."""

import numpy as np


def first_kernel():
    anchors = np.array([-1.0, 0.0, 2.0])
    factor = np.linalg.cholesky((np.outer(anchors, anchors) + 1) ** 2)
    return lambda x: np.linalg.solve(factor, (anchors * x + 1) ** 2)


def second_kernel():
    return {0.5, -0.5}
