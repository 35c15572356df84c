"""toolbox.quadprog on the handout's dual, no ridge, a 1e-6 cut-off and per-class means."""

import numpy as np

from toolbox import quadprog


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    K = kernel(X, X, param)
    H = np.outer(y, y) * K
    alpha, _ = quadprog(H, np.zeros(n), -np.ones(n), -nu, y, 0, np.zeros(n), np.ones(n) / n)

    # A free support vector has score + w0 = y * rho.
    score = K @ (alpha * y)
    free = (alpha > 1e-6) & (alpha < 1 / n - 1e-6)
    positive = score[free & (y > 0)].mean()
    negative = score[free & (y < 0)].mean()
    return {
        "alpha": alpha,
        "w0": -(positive + negative) / 2,
        "rho": (positive - negative) / 2,
    }
