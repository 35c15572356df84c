import numpy as np
import pytest

from checks.cases.kernel_svm import compare_kernels, is_as_good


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
