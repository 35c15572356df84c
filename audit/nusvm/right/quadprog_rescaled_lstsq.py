"""Solves for n * alpha with sum = nu and a 1e-10 ridge; w0 and rho by least squares."""

from collections import namedtuple

import numpy as np

import toolbox

Model = namedtuple("Model", "rho w0 alpha")


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    H = y[:, None] * K * y + 1e-10 * np.eye(n)
    Aeq = np.vstack([np.ones(n), y])
    scaled, _ = toolbox.quadprog(H, np.zeros(n), [], [], Aeq, [nu * n, 0], np.zeros(n), np.ones(n))
    alpha = scaled / n
    free = (scaled > 1e-4) & (scaled < 1 - 1e-4)
    design = np.column_stack([y[free], -np.ones(free.sum())])
    rho, w0 = np.linalg.lstsq(design, K[free] @ (alpha * y), rcond=None)[0]
    return Model(rho, w0, alpha.reshape(-1, 1))
