"""Inputs for kernels.py, with the right kernel matrices and those that known mistakes give."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from autograder.kit import Call, Case, Source
from drivers.kernels import construction, on_each_point

POINTS = 8


def cases(source: Source) -> Iterator[Case]:
    for concealed in (False, True):
        rng = source.rng("kernels", concealed)
        short, long = int(rng.integers(2, 5)), int(rng.integers(5, 9))
        for lengths in ((short, long), (long, short + 1), (long, long)):
            yield _product(rng, *lengths, concealed=concealed)
        for d in (short, long):
            yield _cubic(rng, d, concealed)


def _product(rng: Generator, m: int, n: int, concealed: bool) -> Case:
    first, second = rng.standard_normal((POINTS, m)), rng.standard_normal((POINTS, n))
    K1, K2 = _gram(first), _gram(second)
    pairs, shared = first[:, :, None] * second[:, None, :], min(m, n)
    slips = {
        "features_joined": K1 + K2,
        "paired_by_position": _gram(first[:, :shared] * second[:, :shared]),
        "pairs_left_out/upper": _gram(np.triu(pairs)),
        "pairs_left_out/lower": _gram(np.tril(pairs)),
        "entries_added": _gram(first[:, :, None] + second[:, None, :]),
        "one_map_twice/first": K1 * K1,
        "one_map_twice/second": K2 * K2,
    }
    return Case(
        f"feature vectors of lengths {m} and {n}",
        {"features": Call("product_features", first, second, driver=on_each_point)},
        concealed=concealed,
        expected=K1 * K2,
        slips=slips,
    )


def _cubic(rng: Generator, d: int, concealed: bool) -> Case:
    X = rng.standard_normal((POINTS, d))
    X *= (rng.permutation(np.geomspace(0.5, 4, POINTS)) / np.linalg.norm(X, axis=1))[:, None]
    linear = _gram(X)
    lengths = np.sqrt(np.outer(linear.diagonal(), linear.diagonal()))
    cosine, plain = linear / lengths, (1 + linear) ** 3
    slips = {
        "not_normalised": plain,
        **{f"wrong_factor/{p}": (1 + linear * lengths**p) ** 3 for p in (-2, -0.5, 1, 2)},
        "scaled_too_late/sum": plain / lengths**3,
        "scaled_too_late/cube": plain / lengths,
        "scaled_too_late/diagonal": plain / np.sqrt(np.outer(plain.diagonal(), plain.diagonal())),
        **{f"wrong_degree/{p}": (1 + cosine) ** p for p in (1, 2, 4, 8)},
        "constant_misplaced/missing": cosine**3,
        "constant_misplaced/outside": 1 + cosine**3,
    }
    return Case(
        f"{POINTS} points in {d} dimensions",
        {"steps": Call("normalised_cubic", X, driver=construction)},
        concealed=concealed,
        linear=linear,
        expected=(1 + cosine) ** 3,
        slips=slips,
    )


def _gram(features: np.ndarray) -> np.ndarray:
    rows = features.reshape(POINTS, -1)
    return rows @ rows.T
