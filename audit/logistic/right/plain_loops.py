import math

import numpy as np


def log_p(W, x):
    z = [row[0] + sum(a * b for a, b in zip(row[1:], x, strict=True)) for row in W]
    top = max(z)
    total = top + math.log(sum(math.exp(v - top) for v in z))
    return [v - total for v in z]


def multinomial_log_likelihood(W, X, y):
    return sum(log_p(W, x)[c] for x, c in zip(X, y, strict=True))


def multinomial_gradient(W, X, y):
    G, W = [[0.0] * len(row) for row in W], W.tolist()
    for x, label in zip(X.tolist(), y.tolist(), strict=True):
        for c, value in enumerate(log_p(W, x)):
            for j, feature in enumerate([1, *x]):
                G[c][j] += ((c == label) - math.exp(value)) * feature
    return G


def multinomial_fit(X, y, C):
    W = np.zeros((C, len(X[0]) + 1))
    for _ in range(60):
        W += 0.01 * np.array(multinomial_gradient(W, X, y))
    return W.tolist()


def log_s(z):
    return min(z, 0) - math.log1p(math.exp(-abs(z)))


def ordinal_log_likelihood(w, alpha, X, y):
    total = 0
    for score, c in zip(X @ w, y, strict=True):
        if c < len(alpha):
            total += log_s(alpha[c] - score)
        if c > 0:
            total += log_s(score - alpha[c - 1])
        if 0 < c < len(alpha):
            total += math.log(1 - math.exp(alpha[c - 1] - alpha[c]))
    return total


def ordinal_gradient(w, alpha, X, y):
    dw, da = np.zeros(len(w)), [0.0] * len(alpha)
    for x, c in zip(X, y, strict=True):
        gap = 1 / math.expm1(alpha[c] - alpha[c - 1]) if 0 < c < len(alpha) else 0
        for k, sign in ((c, 1), (c - 1, -1)):
            if 0 <= k < len(alpha):
                pull = sign * (math.exp(log_s(sign * (x @ w - alpha[k]))) + gap)
                da[k] += pull
                dw -= pull * x
    return [dw, da]


def ordinal_fit(X, y, C):
    w, alpha = np.zeros(len(X[0])), np.linspace(-1, 1, C - 1)
    for _ in range(60):
        dw, da = ordinal_gradient(w, alpha, X, y)
        w, alpha = w + 0.01 * dw, alpha + 0.01 * np.array(da)
    return list(w), list(alpha)
