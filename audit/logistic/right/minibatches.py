import numpy as np
from scipy.special import expit, log_expit, log_softmax, softmax


def batches(n):
    for epoch in range(100):
        for rows in np.array_split(np.random.permutation(n), 4):
            yield rows, 0.02 / (1 + epoch / 5)


def multinomial_log_likelihood(W, X, y):
    log_p = log_softmax(W[:, 0] + X.dot(W[:, 1:].T), axis=1)
    return np.take_along_axis(log_p, y[:, None], 1).sum(axis=0)


def multinomial_gradient(W, X, y):
    A = np.hstack([np.ones((len(X), 1)), X])
    P = softmax(A.dot(W.T), axis=1)
    return np.array([((y == c) - P[:, c]).dot(A) for c in range(len(W))])


def multinomial_fit(X, y, C):
    W = 0.01 * np.random.randn(C, X.shape[1] + 1)
    for rows, step in batches(len(y)):
        W += step * multinomial_gradient(W, X[rows], y[rows])
    return W


def masks(w, alpha, X, y):
    c = np.arange(len(alpha))
    return alpha - (X @ w)[:, None], y[:, None] == c, y[:, None] == c + 1


def ordinal_log_likelihood(w, alpha, X, y):
    Z, top, bottom = masks(w, alpha, X, y)
    gaps = top.sum(0)[1:] @ np.log(1 - np.exp(-np.diff(alpha)))
    return log_expit(Z[top]).sum() + log_expit(-Z[bottom]).sum() + gaps


def ordinal_gradient(w, alpha, X, y):
    Z, top, bottom = masks(w, alpha, X, y)
    G, push = top * expit(-Z) - bottom * expit(Z), top.sum(0)[1:] / np.expm1(np.diff(alpha))
    return -G.sum(1) @ X, G.sum(0) + np.r_[0, push] - np.r_[push, 0]


def ordinal_fit(X, y, C):
    below = np.cumsum(np.bincount(y))[:-1] / len(y)
    w, alpha = np.zeros(X.shape[1]), np.log(below / (1 - below))
    for rows, step in batches(len(y)):
        dw, da = ordinal_gradient(w, alpha, X[rows], y[rows])
        w, alpha = w + step * dw, np.sort(alpha + step * da)
    return w, alpha
