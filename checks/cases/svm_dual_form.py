"""Inputs for svm_dual_form.py, with the dual's feasible set and its objective on that set."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator
from scipy.linalg import null_space

from autograder.kit import Call, Case, Source
from checks.svm_dual_form import UNBOUNDED
from drivers.svm_dual_form import by_name
from reference.svm_dual_form import dual_qp


def cases(source: Source) -> Iterator[Case]:
    for concealed in (False, True):
        rng = source.rng("svm_dual_form", concealed)
        # Tall, square and wide data; C is never near 1/2, 1 or 2, which known mistakes give.
        shapes = zip(rng.permutation([6, 7, 8, 9])[:3], (-3, 0, 4), strict=True)
        costs = rng.permutation([rng.uniform(0.1, 0.4), rng.uniform(2.5, 5), rng.uniform(12, 40)])
        for (n, extra), C, majority in zip(shapes, costs, (1, -1, 1), strict=True):
            yield _case(rng, int(n), int(n + extra), round(float(C), 2), majority, concealed)


def _case(rng: Generator, n: int, d: int, C: float, majority: int, concealed: bool) -> Case:
    y = majority * rng.permutation(np.where(np.arange(n) <= n / 2, 1.0, -1.0))
    X = rng.normal(0.3, 1, (n, d))
    qp, gram = dual_qp(X, y, C), X @ X.T
    directions = null_space(y[None])
    # As y is -1 or +1, the plane y . alpha = 0 meets the edges of the box only at its corners.
    corners = np.array(list(product((0.0, 1.0), repeat=n)))
    hessians = {
        "quadratic_sign": -qp["H"],
        "labels_left_out": gram,
        "labels_left_out/one": (y[:, None] * gram + gram * y) / 2,
        "data_left_out": np.zeros((n, n)),
        "data_left_out/identity": np.eye(n),
        "cross_terms_left_out": np.diag(gram.diagonal()),
    }
    ranges = {
        "no_upper_bound": (0, UNBOUNDED),
        "no_lower_bound": (-UNBOUNDED, 1),
        "no_lower_bound/symmetric": (-1, 1),
        "c_ignored": (0, 1 / C),
        "c_over_n": (0, 1 / n),
        "bounds_reversed": (1, 0),
        "bounds_reversed/lower": (-UNBOUNDED, 0),
        "bounds_reversed/upper": (1, UNBOUNDED),
        "bounds_reversed/rows": (-1, 0),
    }
    return Case(
        f"{n} points, {d} features, C = {C:g}",
        {"qp": Call("dual_qp", X, y, C, driver=by_name)},
        concealed=concealed,
        n=n,
        C=C,
        directions=directions,
        curvature=directions.T @ qp["H"] @ directions,
        slope=qp["f"] @ directions,
        vertices=corners[corners @ y == 0],
        constraints=(
            np.r_[np.eye(n), -np.eye(n), [y, -y]],
            np.r_[np.ones(n), np.zeros(n + 2)],
            np.arange(2 * n + 2) < 2 * n,
        ),
        curvature_slips={name: directions.T @ H @ directions for name, H in hessians.items()},
        range_slips={name: np.tile(ends, (n, 1)) for name, ends in ranges.items()},
    )
