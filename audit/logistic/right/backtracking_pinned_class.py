import numpy as np
from scipy.special import logsumexp


def climb(value, slope, theta):
    while np.linalg.norm(g := slope(theta)) > 1e-2:
        step, now = 0.1, value(theta)
        while not value(theta + step * g) >= now + step * np.sum(g * g) / 2:
            step /= 2
        theta = theta + step * g
    return theta


def multinomial_log_likelihood(W, X, y):
    Z = W @ np.vstack([np.ones(len(X)), X.T])
    return np.sum(np.choose(y, Z) - logsumexp(Z, axis=0))


def multinomial_gradient(W, X, y):
    A = np.vstack([np.ones(len(X)), X.T])
    E = np.exp(W @ A - (W @ A).max(axis=0))
    return ((np.unique(y)[:, None] == y) - E / E.sum(axis=0)) @ A.T


def multinomial_fit(X, y, C):
    free = np.arange(C)[:, None] < C - 1
    return climb(
        lambda W: multinomial_log_likelihood(W, X, y),
        lambda W: free * multinomial_gradient(W, X, y),
        np.zeros((C, X.shape[1] + 1)),
    )


def logs(w, alpha, X, y):
    Z = np.concatenate([[-np.inf], alpha, [np.inf]]) - (X @ w)[:, None]
    a, b = Z[range(len(y)), y + 1], Z[range(len(y)), y]
    return a, b, np.log1p(-np.exp(b - a)) - np.logaddexp(0, -a) - np.logaddexp(0, b)


def ordinal_log_likelihood(w, alpha, X, y):
    return logs(w, alpha, X, y)[2].sum()


def ordinal_gradient(w, alpha, X, y):
    a, b, log_p = logs(w, alpha, X, y)
    u, v = (np.exp(-np.logaddexp(0, z) - np.logaddexp(0, -z) - log_p) for z in (a, b))
    return (v - u) @ X, np.array([u[y == c].sum() - v[y == c + 1].sum() for c in range(len(alpha))])


def ordinal_fit(X, y, C):
    d = X.shape[1]
    theta = climb(
        lambda t: ordinal_log_likelihood(t[:d], t[d:], X, y),
        lambda t: np.hstack(ordinal_gradient(t[:d], t[d:], X, y)),
        np.hstack([np.zeros(d), np.linspace(-2, 2, C - 1)]),
    )
    return theta[:d], theta[d:]
