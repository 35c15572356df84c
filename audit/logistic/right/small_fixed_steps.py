import numpy as np
from scipy.special import expit, log_expit, log_softmax, softmax


def multinomial_log_likelihood(W, X, y):
    return log_softmax(X @ W[:, 1:].T + W[:, 0], axis=1)[range(len(y)), y].sum()


def multinomial_gradient(W, X, y):
    error = -softmax(X @ W[:, 1:].T + W[:, 0], axis=1)
    error[np.arange(len(y)), y] += 1
    return np.column_stack([error.sum(0), error.T @ X])


def multinomial_fit(X, y, C):
    W = np.zeros((C, X.shape[1] + 1))
    for _ in range(1000):
        W = W + 0.1 / len(y) * multinomial_gradient(W, X, y)
    return W


def ends(w, alpha, X, y):
    return np.append(alpha, np.inf)[y] - X @ w, np.append(-np.inf, alpha)[y] - X @ w


def ordinal_log_likelihood(w, alpha, X, y):
    a, b = ends(w, alpha, X, y)
    return (log_expit(a) + log_expit(-b) + np.log1p(-np.exp(b - a))).sum()


def ordinal_gradient(w, alpha, X, y):
    a, b = ends(w, alpha, X, y)
    q = np.exp(b - a) / (1 - np.exp(b - a))
    up, down, c = expit(-a) + q, expit(b) + q, np.arange(len(alpha))[:, None]
    return X.T @ (expit(a) + expit(b) - 1), (y == c) @ up - (y == c + 1) @ down


def ordinal_fit(X, y, C):
    w, alpha = np.zeros(X.shape[1]), np.arange(C - 1.0)
    for _ in range(1000):
        dw, dalpha = ordinal_gradient(w, alpha, X, y)
        w, alpha = w + 0.1 / len(y) * dw, alpha + 0.1 / len(y) * dalpha
    return w, alpha
