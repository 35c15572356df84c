"""Hand-written second-order SMO, a 1e-8 cut-off, and the primal recovered from the dual."""

from types import SimpleNamespace

import numpy as np


def svm_dual(X, y, C):
    K = (X @ X.T).toarray()
    low, high = np.minimum(0, C * y), np.maximum(0, C * y)
    signed, residual, diagonal = np.zeros(len(y)), y.copy(), np.diag(K)
    for _ in range(400_000):
        i = np.where(signed < high - 1e-12 * C, residual, -np.inf).argmax()
        gaps = np.where(signed > low + 1e-12 * C, residual[i] - residual, 0).clip(min=0)
        if gaps.max() < 1e-7:
            break
        curvature = np.maximum(diagonal[i] + diagonal - 2 * K[i], 1e-12)
        j = (gaps**2 / curvature).argmax()
        step = min(gaps[j] / curvature[j], high[i] - signed[i], signed[j] - low[j])
        signed[i] += step
        signed[j] -= step
        residual -= step * (K[i] - K[j])
    alpha, beta = signed * y, X.T @ signed
    beta0 = residual[(alpha > 1e-8) & (alpha < C - 1e-8)].mean()
    return SimpleNamespace(
        alpha=alpha, beta=beta, beta0=beta0, objective=alpha.sum() - beta @ beta / 2
    )


def svm_primal(X, y, C):
    fit = svm_dual(X, y, C)
    slack = np.maximum(0, 1 - y * (X @ fit.beta + fit.beta0))
    fit.objective = fit.beta @ fit.beta / 2 + C * slack.sum()
    return fit


def error_rate(beta, beta0, X, y):
    return np.mean(y * (X.dot(beta) + beta0) < 0)


def margin_points(beta, beta0, X, y):
    m = y * (X.dot(beta) + beta0)
    return SimpleNamespace(
        misclassified=np.nonzero(m < 0)[0], within_margin=np.nonzero(m < 1 - 1e-4)[0]
    )
