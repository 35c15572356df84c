from dataclasses import dataclass

import numpy as np


@dataclass
class Parts:
    bias: np.ndarray
    variance: np.ndarray
    noise: np.ndarray


def decompose(predictions, truth, observed):
    variance = np.diag(np.cov(predictions.T, bias=True))
    return Parts(np.average(predictions, 0) - truth, variance, np.std(observed, 0) ** 2)


def bootstrap(X, y, seed=None):
    rows = np.sort((np.random.default_rng(seed).random(len(y)) * len(y)).astype(int))
    return X.take(rows, axis=0), y.take(rows)


def bagged_predict(learn, X, y, B, X_test):
    hypotheses = [learn(*bootstrap(X, y, seed=b)) for b in range(B)]
    return [sum(h(x[None]) for h in hypotheses) / B for x in X_test]
