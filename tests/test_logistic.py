import numpy as np
import pytest
from scipy.optimize import brentq

from autograder.kit import Source
from checks.cases.logistic import Model, cases
from checks.logistic import REQUIRED, SHORTFALL, shortfall
from reference import logistic


@pytest.fixture(scope="module", params=range(4))
def fit(request):
    source = Source("public", "secret", {}, {})
    case = [case for case in cases(source) if "fitted" in case.calls][request.param]
    return case, Model(case.ordinal, *case.calls["fitted"].args)


def test_likelihoods_worked_out_on_paper():
    X, y = np.array([[0.0], [1], [1]]), np.arange(3)
    W = np.log([[1, 1], [2, 3], [1, 5]])  # odds of 1:2:1 at x = 0, and 1:6:5 at x = 1
    assert logistic.multinomial_log_likelihood(W, X, y) == pytest.approx(np.log(5 / 96))
    w, alpha = np.log([3]), np.log([1, 3])  # cumulative 1/2, 3/4 at x = 0, and 1/4, 1/2 at x = 1
    assert logistic.ordinal_log_likelihood(w, alpha, X, y) == pytest.approx(np.log(1 / 16))


@pytest.mark.parametrize(("true_shortfall", "passes"), [(REQUIRED, True), (0.45, False)])
def test_the_estimated_shortfall_gives_the_true_verdict(fit, true_shortfall, passes):
    case, model = fit
    root = np.linalg.pinv(case.curvature_root)

    def excess(length, direction):
        return case.maximum - model.likelihood(case.maximiser + length * direction) - true_shortfall

    for mix in np.random.default_rng(0).standard_normal((200, root.shape[1])):
        direction = root @ mix / np.linalg.norm(mix)
        theta = case.maximiser + brentq(excess, 0, 1.5, (direction,)) * direction
        assert SHORTFALL.allows(shortfall(case, theta)) == passes


@pytest.mark.parametrize("step", [0.1, 1])
def test_the_steps_that_the_statement_suggests_are_enough(fit, step):
    case, model = fit
    theta = np.zeros_like(case.maximiser)
    if case.ordinal:
        theta[case.d :] = range(case.C - 1)
    for _ in range(1000):
        theta += step / len(model.y) * model.gradient(theta)
    assert case.maximum - model.likelihood(theta) < REQUIRED / 10
