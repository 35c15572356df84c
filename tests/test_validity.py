"""The exact test for a negative eigenvalue, against numpy's eigenvalues."""

from fractions import Fraction

import numpy as np

from checks.validity import is_positive_semidefinite


def test_elimination_agrees_with_the_eigenvalues():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(400):
        # Small whole numbers give many singular matrices, and no eigenvalue that is merely near 0.
        factor = rng.integers(-1, 2, rng.integers(1, 5, 2))
        matrix = factor * rng.choice([1, 1, -1], factor.shape[1]) @ factor.T
        expected = np.linalg.eigvalsh(matrix)[0] > -1e-9
        assert is_positive_semidefinite(matrix.astype(object) * Fraction(1)) == expected
        verdicts.append(expected)
    assert 100 < sum(verdicts) < 300
