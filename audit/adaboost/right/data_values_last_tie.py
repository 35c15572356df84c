"""Thresholds at every data value, duplicates kept; the last best stump wins a tie."""

import numpy as np


def apply(stump, X):
    return np.where(X[:, stump[0]] <= stump[1], stump[2], stump[3])


def make_stumps(X):
    return [[j, value, s, -s] for row in X for j, value in enumerate(row) for s in (1, -1)]


def adaboost(X, y, T):
    stumps = make_stumps(X)
    wrong = np.array([apply(stump, X) != y for stump in stumps])
    weights = np.ones(len(y)) / len(y)
    alphas, chosen = [], []
    for _ in range(T):
        errors = wrong @ weights
        best = np.flatnonzero(errors <= errors.min() + 1e-14)[-1]
        alphas.append(np.log((1 - errors[best]) / errors[best]) / 2)
        chosen.append(stumps[best])
        weights = weights * np.exp(-alphas[-1] * y * apply(stumps[best], X))
        weights = weights / weights.sum()
    return alphas, chosen


def predict(alphas, stumps, X):
    score = sum(alphas[t] * apply(stump, X) for t, stump in enumerate(stumps))
    return np.where(score > 0, 1, -1)
