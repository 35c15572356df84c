import numpy as np


def decompose(predictions, truth, observed):
    return {
        "bias": predictions.mean(0) - truth,
        "variance": predictions.var(0),
        "noise": observed.var(0),
    }


def bootstrap(X, y):
    rows = np.random.default_rng().integers(0, len(X), len(X))
    return X[rows], y[rows]


def bagged_predict(learn, X, y, B, X_test):
    total = np.zeros(len(X_test))
    for _ in range(B):
        X_b, y_b = bootstrap(X, y)
        total += learn(X_b, y_b)(X_test)
    return total / B
