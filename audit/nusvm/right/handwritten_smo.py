"""Hand-written SMO that moves weight between two rows of one class; a 1e-8 cut-off."""

import numpy as np


def nusvm_train(X, y, kernel, param, nu):
    n = len(y)
    Q = np.outer(y, y) * kernel(X, X, param)
    classes, diagonal = [y > 0, y < 0], np.diag(Q)
    alpha = sum(rows * nu / 2 / rows.sum() for rows in classes)
    gradient = Q @ alpha
    for _ in range(100_000):
        worst = 0.0
        for rows in classes:
            i = np.where(rows & (alpha < 1 / n - 1e-15), gradient, np.inf).argmin()
            gaps = np.where(rows & (alpha > 1e-15), gradient - gradient[i], 0).clip(min=0)
            curvature = np.maximum(diagonal[i] + diagonal - 2 * Q[i], 1e-12)
            j = (gaps**2 / curvature).argmax()
            step = min(gaps[j] / curvature[j], 1 / n - alpha[i], alpha[j])
            alpha[i] += step
            alpha[j] -= step
            gradient += step * (Q[i] - Q[j])
            worst = max(worst, gaps.max())
        if worst < 1e-7 * (alpha @ gradient) + 1e-15:
            break
    free = (alpha > 1e-8) & (alpha < 1 / n - 1e-8)
    plus, minus = (gradient[free & rows].mean() for rows in classes)
    return {"alpha": alpha, "w0": (minus - plus) / 2, "rho": (plus + minus) / 2}
