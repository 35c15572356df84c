from types import SimpleNamespace

import numpy as np

rng = np.random.default_rng(42)


def decompose(predictions, truth, observed):
    bias = (predictions - truth).mean(axis=0)
    variance = (predictions**2).mean(axis=0) - predictions.mean(axis=0) ** 2
    error = ((predictions[:, None] - observed) ** 2).mean(axis=(0, 1))
    return SimpleNamespace(
        bias=bias, variance=variance, noise=error - variance - bias**2, error=error
    )


def bootstrap(X, y):
    counts = rng.multinomial(len(y), np.full(len(y), 1 / len(y)))
    return np.repeat(X, counts, axis=0), np.repeat(y, counts)


def bagged_predict(learn, X, y, B, X_test):
    average = 0
    for b in range(1, B + 1):
        average += (learn(*bootstrap(X, y))(X_test) - average) / b
    return average
