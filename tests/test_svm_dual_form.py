import cvxpy as cp
import pytest

from autograder.kit import Source
from checks.cases.svm_dual_form import cases
from reference.svm_dual_form import dual_qp
from toolbox import quadprog


def test_the_dual_has_the_optimum_of_the_primal():
    for case in cases(Source("public", "secret", {}, {})):
        X, y, C = case.calls["qp"].args
        beta, beta0 = cp.Variable(X.shape[1]), cp.Variable()
        slacks = cp.pos(1 - cp.multiply(y, X @ beta + beta0))
        primal = cp.Problem(cp.Minimize(cp.sum_squares(beta) / 2 + C * cp.sum(slacks)))
        _, minimum = quadprog(**dual_qp(X, y, C))
        assert -minimum == pytest.approx(primal.solve(cp.CLARABEL), rel=1e-5)
