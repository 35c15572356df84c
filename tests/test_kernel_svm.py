import numpy as np
import pytest
from scipy.optimize import minimize

from autograder.kit import Source
from checks.cases.generators import GENERATORS
from checks.cases.kernel_svm import cases, compare_kernels, is_as_good
from checks.kernel_svm import TRAINING_ERROR, training_error


def test_on_the_courses_file_only_set_2_has_a_tie(sets):
    accepted = [compare_kernels(number, sets[number])["accepted"] for number in (1, 2, 3)]
    assert accepted == [["linear"], ["quadratic", "gaussian"], ["gaussian"]]


def test_the_usual_kernel_fails_on_data_of_another_shape(sets):
    assert compare_kernels(1, sets[3])["accepted"] == ["gaussian"]


@pytest.mark.parametrize(("more", "tie"), [(0, True), (7, True), (8, False)])
def test_eight_lost_points_are_the_fewest_that_break_a_tie(more, tie):
    """2 / 2^8 is the first two-sided p-value under 0.01."""
    rows = np.arange(100)
    assert is_as_good(rows < 20 + more, rows < 20) is tie


def test_the_heaviest_penalty_that_the_statement_allows_passes():
    def loss(weights, case):
        logits = case.X @ weights[:-1] + weights[-1]
        return np.logaddexp(0, -case.y * logits).sum() + 5 * weights @ weights

    for case in cases(Source("public", "secret", {"data_ps3_2.mat": None}, GENERATORS)):
        if "fitted" in case.calls:
            weights = minimize(loss, np.zeros(65), (case,), "L-BFGS-B").x
            assert training_error(case, weights) <= TRAINING_ERROR.limit / 2
