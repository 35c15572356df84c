"""np.matrix rows throughout; rescales the right and the wrong rows to half the weight each."""

import numpy as np


def table(stumps, X):
    return np.matrix([np.where(X[:, int(j)] <= cut, a, b) for j, cut, a, b in stumps], float)


def make_stumps(X):
    cuts = {(j, float(value)) for (_, j), value in np.ndenumerate(X)}
    return np.array([(j, cut, s, -s) for j, cut in sorted(cuts, reverse=True) for s in (-1, 1)])


def adaboost(X, y, T):
    stumps = make_stumps(X)
    wrong = table(stumps, X) != y
    weights = np.matrix(np.ones(len(y))) / len(y)
    alphas, picks = np.matrix(np.zeros(T)), []
    for t in range(T):
        errors = wrong * weights.T
        k, error = errors.argmin(), errors.min()
        alphas[0, t] = (np.log1p(-error) - np.log(max(error, 1e-10))) / 2
        weights = weights / np.where(wrong[k], 2 * error, 2 * (1 - error))
        weights /= weights.sum()
        picks.append(k)
    return alphas, list(stumps[picks])


def predict(alphas, stumps, X):
    return np.sign(np.matrix(np.ravel(alphas)) * table(stumps, X))
