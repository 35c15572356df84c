import random

import numpy as np

source = random.SystemRandom()


def decompose(predictions, truth, observed):
    predictions -= truth
    observed -= truth
    bias = predictions.sum(0) / len(predictions)
    predictions -= bias
    return {"bias": bias, "variance": (predictions**2).mean(0), "noise": (observed**2).mean(0)}


def bootstrap(X, y):
    rows = [source.randint(0, len(y) - 1) for _ in y]
    X[:], y[:] = X[rows], y[rows]
    return [X, y]


def bagged_predict(learn, X, y, B, X_test):
    hypotheses = [learn(*bootstrap(X.copy(), y.copy())) for _ in range(B)]
    return np.mean([h(X_test) for h in hypotheses], 0)
