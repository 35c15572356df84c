import numpy as np


def log_p(W, X):
    Z = np.c_[np.ones(len(X)), X] @ np.asarray(W).T
    Z -= Z.max(axis=1, keepdims=True)
    return Z - np.log(np.exp(Z).sum(axis=1, keepdims=True) + 1e-12)


def multinomial_log_likelihood(W, X, y):
    return np.float32((np.eye(len(W))[y] * log_p(W, X)).sum())


def multinomial_gradient(W, X, y):
    return np.matrix(np.eye(len(W))[y] - np.exp(log_p(W, X))).T * np.c_[np.ones(len(X)), X]


def multinomial_fit(X, y, C):
    W, last = np.ones((C, X.shape[1] + 1)), -np.inf
    while (now := multinomial_log_likelihood(W, X, y)) > last + 1e-4:
        W, last = W + 0.005 * multinomial_gradient(W, X, y), now
    return W


def parts(w, alpha, X, y):
    cuts, score = np.r_[-np.inf, np.ravel(alpha), np.inf][:, None], X @ w.reshape(-1, 1)
    return cuts[y + 1] - score, cuts[y] - score


def ordinal_log_likelihood(w, alpha, X, y):
    a, b = parts(w, alpha, X, y)
    return sum(np.log(1 - np.exp(b - a)) - np.logaddexp(0, -a) - np.logaddexp(0, b))


def ordinal_gradient(w, alpha, X, y):
    a, b = parts(w, alpha, X, y)
    da = 1 / (1 + np.exp(a)) + 1 / (np.exp(a - b) - 1)
    db = -1 / (1 + np.exp(-b)) - 1 / (np.exp(a - b) - 1)
    Y = np.eye(len(alpha) + 1)[y]
    return -X.T @ (da + db), Y[:, :-1].T @ da + Y[:, 1:].T @ db


def ordinal_fit(X, y, C):
    w, alpha, last = np.zeros((X.shape[1], 1)), np.arange(1.0, C)[:, None], -np.inf
    while (now := ordinal_log_likelihood(w, alpha, X, y)) > last + 1e-4:
        dw, da = ordinal_gradient(w, alpha, X, y)
        w, alpha, last = w + 0.005 * dw, alpha + 0.005 * da, now
    return w, alpha
