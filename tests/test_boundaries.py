"""The plots show the SVMs that the statement describes."""

import numpy as np
import pytest

from checks.cases.boundaries import trained_plots
from reference.boundaries import matching


def squared_distances(X):
    return np.sum((X[:, None] - X) ** 2, axis=2)


SCENARIOS = {
    1: (lambda X: X @ X.T, 0.02),
    2: (lambda X: X @ X.T, 20),
    3: (lambda X: X @ X.T + (X @ X.T) ** 2, np.inf),
    4: (lambda X: np.exp(-5 * squared_distances(X)), np.inf),
    5: (lambda X: np.exp(-squared_distances(X) / 5), np.inf),
}


def is_optimal(svm, kernel, C):
    """Whether the plot's alpha and bias meet the scenario's optimality conditions."""
    margins = svm.y * (kernel(svm.X) @ (svm.alpha * svm.y) + svm.bias)
    return (
        svm.alpha.max() < C * (1 + 1e-6)
        and abs(svm.alpha @ svm.y) < 1e-6
        and np.all(margins[svm.support] < 1 + 1e-3)
        and np.all(margins[svm.alpha < C * (1 - 1e-6)] > 1 - 1e-3)
    )


@pytest.mark.parametrize("seed", range(10))
def test_each_scenario_fits_the_plot_of_the_key_and_no_other(seed):
    plots = trained_plots(np.random.default_rng(seed))
    for scenario, (kernel, C) in SCENARIOS.items():
        fitting = [letter for letter, svm in plots.items() if is_optimal(svm, kernel, C)]
        assert fitting == [matching()[scenario]]
