"""The exact test of separability, against a linear program, and the files that students get."""

import io

import numpy as np
import pytest
from scipy.optimize import linprog

from autograder.kit import Source
from checks.cases.features import cases, handout_files
from checks.separability import is_separable


@pytest.mark.parametrize("d", [1, 2])
def test_separability_agrees_with_a_linear_program_at_any_scale(d):
    rng, verdicts = np.random.default_rng(d), []
    y = np.array([-1, -1, -1, 1, 1, 1])
    for _ in range(150):
        # A small grid makes ties, repeated points and collinear classes common.
        X = (rng.integers(0, 4, (6, d)) + y[:, None] * rng.integers(0, 4 - d, d)).astype(float)
        rows = -y[:, None] * np.c_[X, np.ones(6)]
        feasible = linprog(np.zeros(d + 1), rows, -np.ones(6), bounds=(None, None)).status == 0
        assert is_separable(X, y) == feasible
        assert is_separable((X + 0.1) * 10 ** rng.uniform(-200, 200, d), y) == feasible
        verdicts.append(feasible)
    assert 30 < sum(verdicts) < 120


def test_rounding_does_not_separate_points_on_a_line():
    x = np.array([0.0, 1.0, 2.0])
    assert not is_separable(np.c_[x, x + [0, 1e-15, 0]], np.array([-1, 1, -1]))
    assert is_separable(np.c_[x, x + [0, 1e-10, 0]], np.array([-1, 1, -1]))


def test_every_point_in_the_handout_is_graded_with_its_label():
    files = handout_files(Source("public", "one secret", {}, {}))
    graded = [case for case in cases(Source("public", "another", {}, {})) if "y" in case.known]
    assert len(graded) == 6
    for case in graded:
        name = next(iter(case.calls)).partition("_")[0]
        table = np.loadtxt(
            io.BytesIO(files[f"data/features_{name}.csv"]), delimiter=",", skiprows=1
        )
        assert set(case.y) == {-1, 1}
        assert set(map(tuple, table)) < set(map(tuple, np.c_[case.X, case.y]))
