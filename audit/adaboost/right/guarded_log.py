"""A 1e-10 guard in the log, midpoints of repeated values kept, and column vectors returned."""

import numpy as np

GUARD = 1e-10


def classify(X, dim, threshold, left, right):
    labels = np.full(len(X), float(right))
    labels[X[:, int(dim)] <= threshold] = left
    return labels


def make_stumps(X):
    ordered = np.sort(X, axis=0)
    cuts = (ordered[:-1] + ordered[1:]) / 2
    return [(j, cut, s, -s) for s in (1, -1) for (_, j), cut in np.ndenumerate(cuts)]


def adaboost(X, y, T):
    stumps = make_stumps(X)
    wrong = np.array([classify(X, *stump) != y for stump in stumps])
    weights = np.ones(len(y)) / len(y)
    alphas, chosen = np.zeros((T, 1)), []
    for t in range(T):
        errors = wrong.dot(weights)
        chosen.append(stumps[errors.argmin()])
        alphas[t] = 0.5 * np.log((1 - errors.min() + GUARD) / (errors.min() + GUARD))
        weights *= np.exp(-alphas[t] * y * classify(X, *chosen[t]))
        weights /= weights.sum()
    return alphas, chosen


def predict(alphas, stumps, X):
    table = np.column_stack([classify(X, *stump) for stump in stumps])
    return np.sign(table @ np.reshape(alphas, (-1, 1)))
