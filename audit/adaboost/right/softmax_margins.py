"""Recomputes the weights from the running margins; constant stumps sit at minus infinity."""

import numpy as np
from scipy.special import logit, softmax


def evaluate(stumps, X):
    return np.stack([np.where(X[:, int(s[0])] > s[1], s[3], s[2]) for s in stumps], axis=1)


def make_stumps(X):
    cuts = [(0, -np.inf)]
    for j in reversed(range(X.shape[1])):
        values = np.unique(X[:, j])
        cuts += [(j, cut) for cut in 0.5 * values[1:] + 0.5 * values[:-1]]
    return [(j, cut, float(s), float(-s)) for j, cut in cuts for s in (1, -1)]


def adaboost(X, y, T):
    stumps = make_stumps(X)
    agree = evaluate(stumps, X) * y[:, None]
    margins = np.zeros(len(y))
    alphas, chosen = [], []
    for _ in range(T):
        errors = (1 - softmax(-margins) @ agree) / 2
        k = int(np.argmin(errors))
        alphas.append(-logit(errors[k]) / 2)
        chosen.append(stumps[k])
        margins += alphas[-1] * agree[:, k]
    return alphas, np.array(chosen)


def predict(alphas, stumps, X):
    return (2 * (evaluate(stumps, X) @ np.ravel(alphas) >= 0) - 1).tolist()
