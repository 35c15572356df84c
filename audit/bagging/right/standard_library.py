import random
from collections import namedtuple
from statistics import fmean, pvariance

Parts = namedtuple("Parts", "noise variance bias")


def decompose(predictions, truth, observed):
    columns = predictions.T.tolist()
    return Parts(
        [pvariance(column) for column in observed.T.tolist()],
        [pvariance(column) for column in columns],
        [fmean(column) - f for column, f in zip(columns, truth, strict=True)],
    )


def bootstrap(X, y):
    pairs = random.choices(list(zip(X.tolist(), y.tolist(), strict=True)), k=len(y))
    return zip(*pairs, strict=True)


def bagged_predict(learn, X, y, B, X_test):
    votes = [learn(*bootstrap(X, y))(X_test) for _ in range(B)]
    return [fmean(column) for column in zip(*votes, strict=True)]
