from math import comb, factorial

import numpy as np
import pytest
from scipy.stats import binom

from autograder.kit import Failure, Source
from checks.bagging import ODDS, require_binomial
from checks.cases.bagging import ROWS, SAMPLES, cases

CASES = list(cases(Source("public", "secret", {}, {})))


def test_the_parts_add_up_to_the_error():
    for case in (case for case in CASES if "parts" in case.calls):
        bias, variance, noise = case.expected.values()
        np.testing.assert_allclose(bias**2 + variance + noise, case.error)


def test_the_stated_chance_of_a_false_failure_holds():
    series = sum(len(case.calls) for case in CASES if "drawn" in case.calls)
    m = min(ROWS)
    counts = series * 2 * max(ROWS) / ODDS.limit
    repeats = series * comb(max(SAMPLES), 2) * factorial(m) / m**m
    assert series == 8
    assert counts + repeats < 1e-7


@pytest.mark.parametrize(("trials", "chance"), [(300, 0.363), (400, 0.364), (20000, 0.02)])
def test_the_rejected_counts_are_as_rare_as_claimed(trials, chance):
    def is_rejected(count):
        try:
            require_binomial(np.array([count]), trials, chance, "{} of {}", [])
        except Failure:
            return True
        return False

    rejected = [count for count in range(trials + 1) if count > 1000 or is_rejected(count)]
    assert 0.1 < binom.pmf(rejected, trials, chance).sum() * ODDS.limit <= 1
