"""Named-tuple stumps, constant ones at both ends, and ties broken at random."""

from collections import namedtuple

import numpy as np

Stump = namedtuple("Stump", "dim threshold left right")


def outputs(stumps, X):
    return np.array([np.where(X[:, j] <= cut, left, right) for j, cut, left, right in stumps])


def make_stumps(X):
    stumps = []
    for j in range(X.shape[1]):
        values = np.unique(X[:, j])
        for cut in [values[0] - 1, *(values[:-1] + np.diff(values) / 2), values[-1] + 1]:
            stumps += [Stump(j, cut, -1, 1), Stump(j, cut, 1, -1)]
    return stumps


def adaboost(X, y, T):
    rng = np.random.default_rng(7)
    stumps = make_stumps(X)
    table = outputs(stumps, X)
    weights = np.full(len(y), 1 / len(y))
    alphas, chosen = [], []
    for _ in range(T):
        errors = (table != y) @ weights
        k = rng.choice(np.flatnonzero(errors - errors.min() < 1e-12))
        alpha = np.log(np.sqrt((1 - errors[k]) / errors[k]))
        weights *= np.exp(-alpha * y * table[k])
        weights /= weights.sum()
        alphas.append(alpha)
        chosen.append(stumps[k])
    return np.array(alphas), chosen


def predict(alphas, stumps, X):
    score = np.ravel(alphas) @ outputs(stumps, X)
    return np.where(score < 0, -1.0, 1.0)
