"""Inputs for max_margin.py. The key is worked out here, apart from the reference."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.random import Generator

from autograder.kit import Call, Case, Source

ROOT_2 = np.sqrt(2)
ANSWERS = {
    "direction": Call("direction"),
    "margin": Call("margin"),
    "solution": Call("solution", fields=("w", "w0")),
}


def cases(source: Source) -> Iterator[Case]:
    yield Case("the two examples", ANSWERS)
    yield _key()
    for concealed in (False, True):
        rng = source.rng("max_margin", concealed)
        for sign in (-1, 1, -1):
            yield _discriminant(rng, sign, concealed)


def _phi(x: float) -> np.ndarray:
    return np.array([1, ROOT_2 * x, x**2])


def _key() -> Case:
    negative, positive = _phi(0), _phi(ROOT_2)
    gap = positive - negative
    width, w = np.linalg.norm(gap), 2 * gap / (gap @ gap)
    w0 = -1 - w @ negative
    directions = {
        "wrong_sign": -gap,
        "one_point_only": positive,
        "midpoint": positive + negative,
        "midpoint/of_inputs": _phi(ROOT_2 / 2),
        "offset_in_w": w + np.array([w0, 0, 0]),
        "wrong_features": gap / [1, ROOT_2, 1],
    }
    return Case(
        "the two examples",
        ANSWERS,
        concealed=True,
        direction=gap / gap.max(),
        margins=np.array([width / 2, width]),
        w=w,
        w0=w0,
        direction_slips={name: v / np.abs(v).max() for name, v in directions.items()},
        margin_slips={
            "not_the_margin": np.linalg.norm(w),  # also half the distance between the inputs
            "margin_squared/half": width**2 / 4,
            "margin_squared/whole": width**2,
            "wrong_features/half": np.linalg.norm(directions["wrong_features"]) / 2,
            "wrong_features/whole": np.linalg.norm(directions["wrong_features"]),
        },
    )


def _discriminant(rng: Generator, sign: int, concealed: bool) -> Case:
    """Weights unlike the solution's, on which the right value and all the slips are far apart."""
    while True:
        weights = (rng.uniform(0.7, 3, 4) * rng.choice([-1, 1], 4)).round(1)
        w0, w, x = weights[0], weights[1:], sign * round(rng.uniform(0.6, 2.5), 1)
        value, size = w0 + w @ _phi(x), abs(w0) + np.abs(w) @ np.abs(_phi(x))
        slips = {
            "w0_left_out": value - w0,
            "w0_subtracted": value - 2 * w0,
            "constant_feature_left_out": value - w[0],
            "wrong_features/no_root": w0 + w @ [1, x, x**2],
            "wrong_features/two": w0 + w @ [1, 2 * x, x**2],
            "label_returned": np.sign(value),
        }
        if all(abs(a - b) > 0.03 * size for a, b in combinations([value, *slips.values()], 2)):
            return Case(
                f"w = {w.tolist()}, w0 = {w0:g}, x = {x:g}",
                {"value": Call("discriminant", w, w0, x)},
                concealed=concealed,
                value=value,
                size=size,
                slips=slips,
            )
