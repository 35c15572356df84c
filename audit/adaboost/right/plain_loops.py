"""Pure Python loops over midpoint stumps; the first best stump wins a tie."""

import math


def vote(stump, row):
    dim, threshold, left, right = stump
    return left if row[dim] <= threshold else right


def make_stumps(X):
    stumps = []
    for dim in range(X.shape[1]):
        values = sorted(set(X[:, dim].tolist()))
        for i in range(len(values) - 1):
            middle = (values[i] + values[i + 1]) / 2
            stumps += [(dim, middle, 1, -1), (dim, middle, -1, 1)]
    return stumps


def adaboost(X, y, T):
    stumps, rows, y = make_stumps(X), X.tolist(), y.tolist()
    misses = [[i for i, row in enumerate(rows) if vote(s, row) != y[i]] for s in stumps]
    weights = [1 / len(y)] * len(y)
    alphas, chosen = [], []
    for _ in range(T):
        errors = [sum(weights[i] for i in missed) for missed in misses]
        error = min(errors)
        best = stumps[errors.index(error)]
        alpha = 0.5 * math.log((1 - error) / error)
        for i, row in enumerate(rows):
            weights[i] *= math.exp(-alpha * y[i] * vote(best, row))
        total = sum(weights)
        weights = [w / total for w in weights]
        alphas.append(alpha)
        chosen.append(best)
    return alphas, chosen


def predict(alphas, stumps, X):
    scores = [sum(a * vote(stumps[t], row) for t, a in enumerate(alphas)) for row in X]
    return [1 if score >= 0 else -1 for score in scores]
