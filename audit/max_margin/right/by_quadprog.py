"""The primal problem, solved numerically."""

from types import SimpleNamespace

import numpy as np

from toolbox import quadprog


def solution():
    z, _ = quadprog(np.diag([0, 2, 2, 2]), np.zeros(4), [[1, 1, 0, 0], [-1, -1, -2, -2]], [-1, -1])
    return SimpleNamespace(w0=z[0], w=z[1:])


def direction():
    return solution().w


def margin():
    return 1 / np.linalg.norm(direction())


def discriminant(w, w0, x):
    return np.polyval([w[2], np.sqrt(2) * w[1], w[0] + w0], x)
