"""Fully vectorised, with stumps as an (m, 4) float array; a tied vote gives 0."""

import numpy as np


def votes(stumps, X):
    dim, threshold, left, right = np.asarray(stumps, dtype=float).T
    return np.where(X[:, dim.astype(int)] <= threshold, left, right)


def make_stumps(X):
    blocks = []
    for dim, column in enumerate(X.T):
        values = np.unique(column)
        cuts = (values[1:] + values[:-1]) / 2
        one = np.ones_like(cuts)
        blocks += [np.column_stack([dim * one, cuts, s * one, -s * one]) for s in (-1, 1)]
    return np.vstack(blocks)


def adaboost(X, y, T):
    stumps = make_stumps(X)
    margins = votes(stumps, X) * y[:, None]
    wrong = (margins < 0).astype(float)
    weights = np.full(len(y), 1 / len(y))
    alphas, picks = np.zeros(T), np.zeros(T, dtype=int)
    for t in range(T):
        errors = weights @ wrong
        picks[t] = errors.argmin()
        alphas[t] = 0.5 * np.log(1 / errors.min() - 1)
        weights *= np.exp(-alphas[t] * margins[:, picks[t]])
        weights /= weights.sum()
    return alphas, stumps[picks]


def predict(alphas, stumps, X):
    return np.sign(votes(stumps, X) @ np.ravel(alphas))
