"""Stand-ins for the courses' data files: the same formats and shapes, and as hard to classify."""

import io
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.random import Generator
from scipy.io import savemat

from checks.cases.boosting_paths import is_clear_cut, paths

Points = tuple[np.ndarray, np.ndarray]


def _documents(rng: Generator, count: int, words: int, length: float, tilt: float) -> Points:
    """0/1 bags of Zipf-distributed words, whose rates differ by about `tilt` between two topics."""
    rates = 1 / (np.arange(words) + 6.0)
    leaning = tilt * rng.standard_normal(words)
    y = np.where(rng.random(count) < 0.45, 1.0, -1.0)
    lengths = np.ceil(length * rng.lognormal(0, 1.05, count)).astype(int)
    lengths[rng.random(count) < 0.035] = 0  # as in the course's file, a few are empty
    rows = np.repeat(np.arange(count), lengths)
    columns = np.empty_like(rows)
    for label in (-1, 1):
        topic, chosen = rates * np.exp(label * leaning), y[rows] == label
        columns[chosen] = rng.choice(words, chosen.sum(), p=topic / topic.sum())
    counts = sp.coo_array((np.ones(len(rows)), (rows, columns)), shape=(count, words))
    return counts.tocsr().sign(), y


def news(rng: Generator) -> bytes:
    X, y = _documents(rng, 842 + 561, 15268, length=95, tilt=0.1)
    X, y = sp.csc_matrix(X), y.astype(int)
    return _mat({"X_train": X[:842], "y_train": y[:842], "X_test": X[842:], "y_test": y[842:]})


def ps3_sets(rng: Generator) -> bytes:
    strokes = digit_strokes(rng)
    makers = {
        1: (_two_clouds, 10000),
        2: (_two_parabolas, 1000),
        3: (_checkerboard, 1000),
        4: (lambda rng, y: digits(rng, y, strokes), 400),
    }
    sets = {}
    for number, (make, tests) in makers.items():
        for half, count in (("train", 100), ("test", tests)):
            y = np.repeat([-1, 1], count // 2)
            sets[f"set{number}_{half}"] = {"X": make(rng, y), "y": y[:, None]}
    return _mat(sets)


def _two_clouds(rng: Generator, y: np.ndarray) -> np.ndarray:
    return rng.standard_normal((len(y), 2)) + 1.25 * (1 - y[:, None])


def _two_parabolas(rng: Generator, y: np.ndarray) -> np.ndarray:
    x = rng.uniform(-1, 2, len(y))
    return np.c_[x, 3.2 * (x - 0.5) ** 2 + 1.5 * (1 - y) + 0.6 * rng.standard_normal(len(y))]


def _checkerboard(rng: Generator, y: np.ndarray) -> np.ndarray:
    squares = np.where(
        y > 0, 2 * rng.integers(5, size=len(y)), 2 * rng.integers(4, size=len(y)) + 1
    )
    return 4 + 4 * np.c_[squares // 3, squares % 3] + 0.4 * rng.standard_normal((len(y), 2))


def digit_strokes(rng: Generator) -> np.ndarray:
    """For each of two digits, six handwritings, as the log-odds that each of 64 pixels is inked."""
    shared, by_digit, by_hand = (rng.standard_normal((*n, 64)) for n in ((1, 1), (2, 1), (2, 6)))
    return shared + 0.55 * by_digit + 0.75 * by_hand


def digits(rng: Generator, y: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    log_odds = strokes[(y + 1) // 2, rng.integers(6, size=len(y))]
    return (rng.logistic(size=log_odds.shape) < log_odds).astype(np.uint8)


def boosting_points(rng: Generator) -> bytes:
    y = np.repeat([-1, 1], 5)
    while True:
        X = np.c_[rng.permutation(19)[:10], rng.permutation(19)[:10]] + 1
        if paths(X, y, 1)[0]["least"] > 0.25 and is_clear_cut(X, y, 50):
            return _csv(np.c_[X, y])


def boosting_grid(rng: Generator) -> bytes:
    axis = np.linspace(0, 20, 101)
    return _csv(np.c_[np.repeat(axis, 101), np.tile(axis, 101)])


def _mat(variables: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


def _csv(table: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.savetxt(file, table, fmt="%g", delimiter=",")
    return file.getvalue()


GENERATORS = {
    "news.mat": news,
    "data_ps3_2.mat": ps3_sets,
    "train.txt": boosting_points,
    "test.txt": boosting_grid,
}
