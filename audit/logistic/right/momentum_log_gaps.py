from collections import namedtuple

import numpy as np
from scipy.special import expit, log_expit, log_softmax

Pair = namedtuple("Pair", "w alpha")


def multinomial_log_likelihood(W, X, y):
    return np.trace(log_softmax(np.insert(X, 0, 1, 1) @ W.T, 1)[:, y])


def multinomial_gradient(W, X, y):
    A = np.insert(X, 0, 1, 1)
    return np.einsum("ic,ij->cj", np.identity(len(W))[y] - np.exp(log_softmax(A @ W.T, 1)), A)


def multinomial_fit(X, y, C):
    W, velocity = 5 + np.random.randn(C, X.shape[1] + 1), 0
    for _ in range(200):
        velocity = 0.9 * velocity + 0.002 * multinomial_gradient(W, X, y)
        W += velocity
    return W


def ordinal_log_likelihood(w, alpha, X, y):
    cuts = np.hstack([-1e9, alpha, 1e9])
    widths = np.log(1 - np.exp(-np.diff(cuts)))
    return np.sum(log_expit(cuts[y + 1] - X @ w) + log_expit(X @ w - cuts[y]) + widths[y])


def ordinal_gradient(w, alpha, X, y):
    cuts, total = np.hstack([-np.inf, alpha, np.inf]), np.zeros(len(alpha) + 2)
    top, bottom, gap = expit(X @ w - cuts[y + 1]), expit(cuts[y] - X @ w), np.diff(cuts)[y]
    np.add.at(total, y + 1, top + 1 / np.expm1(gap))
    np.add.at(total, y, -bottom - 1 / np.expm1(gap))
    return Pair(X.T @ (bottom - top), total[1:-1])


def ordinal_fit(X, y, C):
    # The first threshold and the logarithms of the gaps, so that the order cannot break.
    w, u = np.zeros(X.shape[1]), np.zeros(C - 1)
    for _ in range(500):
        alpha = np.cumsum(np.r_[u[0], np.exp(u[1:])])
        g = ordinal_gradient(w, alpha, X, y)
        w += 0.003 * g.w
        u += 0.003 * np.cumsum(g.alpha[::-1])[::-1] * np.r_[1, np.exp(u[1:])]
    return Pair(w, alpha)
