"""Finds each round's stump by a cumulative sum over sorted columns, not from make_stumps."""

import numpy as np


def make_stumps(X):
    return [
        (j, v, s, -s) for j in range(X.shape[1]) for v in np.unique(X[:, j])[:-1] for s in (-1, 1)
    ]


def best_stump(X, signed):
    best, best_edge = None, -1.0
    for j in range(X.shape[1]):
        order = np.argsort(X[:, j])
        values = X[order, j]
        edges = 2 * np.cumsum(signed[order]) - signed.sum()
        for i in np.flatnonzero(np.diff(values) > 0):
            if abs(edges[i]) > best_edge:
                left = 1 if edges[i] > 0 else -1
                best, best_edge = (j, values[i], left, -left), abs(edges[i])
    return best, best_edge


def adaboost(X, y, T):
    weights = np.full(len(y), 1 / len(y))
    alphas, chosen = [], []
    for _ in range(T):
        stump, edge = best_stump(X, weights * y)
        alphas.append(float(np.arctanh(edge)))
        chosen.append(stump)
        weights *= np.exp(-alphas[-1] * y * predict([1.0], [stump], X))
        weights /= weights.sum()
    return tuple(alphas), tuple(chosen)


def predict(alphas, stumps, X):
    score = np.zeros(len(X))
    for t, (j, cut, left, right) in enumerate(stumps):
        score += alphas[t] * np.where(X[:, j] <= cut, left, right)
    return np.sign(score).astype(int)
