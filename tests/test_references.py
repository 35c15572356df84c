"""The reference solutions, against published answers and against independent formulations."""

import cvxpy as cp
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import course_data
from reference import adaboost, nusvm, svm
from support import DATA, needs_data
from toolbox import Kgaussian, Klinear, Kpoly

TIGHT = {"solver": "CLARABEL", "tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11, "tol_feas": 1e-11}
seeds = st.integers(0, 10**6)


@needs_data
def test_known_answers_on_news():
    with open(DATA / "news.mat", "rb") as file:
        X, y, X_test, y_test = course_data.read_news(file)
    primal, dual = svm.svm_primal(X, y, 1.0), svm.svm_dual(X, y, 1.0)
    for solution in (primal, dual):
        beta, beta0 = solution["beta"], solution["beta0"]
        found = solution["objective"], beta0, np.linalg.norm(beta)
        assert found == pytest.approx((42.141245, 0.359695, 5.264456), abs=1e-6)
        assert svm.error_rate(beta, beta0, X_test, y_test) == 178 / 561
        points = svm.margin_points(beta, beta0, X, y)
        assert (len(points["within_margin"]), len(points["misclassified"])) == (30, 13)
        assert np.sum(abs(y * (X @ beta + beta0) - 1) < 1e-6) == 486
    alpha = dual["alpha"]
    assert [np.sum(alpha > cut) for cut in (1e-8, 1e-6, 1e-4)] == [516, 516, 516]
    # Rows 373 and 771 are equal and may share their alpha in any way; here they count as one.
    assert np.sum(np.r_[np.delete(alpha, [373, 771]), alpha[373] + alpha[771]] > 1e-3) == 497
    assert np.sum(alpha > 1 - 1e-8) == 30


@needs_data
@pytest.mark.parametrize(
    ("nu", "values", "counts", "test_error"),
    [
        (0.01, (1.385398e-07, 2.770795e-05, 2.508784e-05), (23, 0, 0), 0.014),
        (0.1, (1.523061e-05, 3.706219e-04, 3.028269e-04), (23, 3, 0), 0.016),
        (0.3, (2.888905e-04, 3.315994e-03, 5.358969e-04), (40, 23, 5), 0.071),
        (0.5, (1.825621e-03, 1.381331e-02, -9.247254e-04), (57, 41, 7), 0.104),
        (0.7, (7.509939e-03, 4.569150e-02, -1.261928e-02), (76, 63, 20), 0.202),
    ],
)
def test_known_answers_on_set_2(nu, values, counts, test_error):
    with open(DATA / "data_ps3_2.mat", "rb") as file:
        X, y, X_test, y_test = course_data.read_sets(file)[2]
    model = nusvm.nusvm_train(X, y, Kgaussian, 1.0, nu)
    alpha, w0 = model["alpha"], model["w0"]
    g, g_test = (Kgaussian(rows, X, 1.0) @ (alpha * y) for rows in (X, X_test))
    assert ((alpha * y) @ g / 2, model["rho"], w0) == pytest.approx(values, rel=1e-5)
    assert (sum(alpha > 1e-8), sum(alpha > 0.01 - 1e-8), sum(y * (w0 + g) < 0)) == counts
    assert np.mean(y_test * (w0 + g_test) < 0) == test_error


def labelled_points(seed, shift):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([1.0, -1.0], rng.integers(12, 16, 2)))
    return rng.standard_normal((len(y), rng.integers(3, 8))) + shift * y[:, None] + 0.5, y


@settings(max_examples=20)
@given(seeds, st.sampled_from([0.3, 1.0, 10.0]))
def test_svm_agrees_with_the_hinge_loss_in_cvxpy(seed, C):
    X, y = labelled_points(seed, 0.4)
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    loss = cp.sum_squares(w) / 2 + C * cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    optimum = cp.Problem(cp.Minimize(loss)).solve(**TIGHT)
    for solve in (svm.svm_primal, svm.svm_dual):
        solution = solve(sp.csr_array(X), y, C)
        assert solution["objective"] == pytest.approx(optimum, rel=1e-7)
        assert [*solution["beta"], solution["beta0"]] == pytest.approx(
            [*w.value, float(b.value)], abs=1e-4
        )


@settings(max_examples=20)
@given(seeds, st.sampled_from([(Klinear, 1), (Kpoly, 2), (Kgaussian, 2.0)]))
def test_nusvm_agrees_with_its_primal_in_cvxpy(seed, setting):
    (X, y), (kernel, param), nu = labelled_points(seed, 0.8), setting, 0.413
    K = kernel(X, X, param)
    values, vectors = np.linalg.eigh(K)
    features = vectors * np.sqrt(values.clip(0))
    w, w0, rho = cp.Variable(len(y)), cp.Variable(), cp.Variable(nonneg=True)
    slack = cp.pos(rho - cp.multiply(y, features @ w + w0))
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 - nu * rho + cp.mean(slack))).solve(**TIGHT)
    model = nusvm.nusvm_train(X, y, kernel, param, nu)
    assert K @ (model["alpha"] * y) == pytest.approx(features @ w.value, abs=1e-4)
    assert (model["w0"], model["rho"]) == pytest.approx((float(w0.value), rho.value), abs=1e-4)


@settings(max_examples=20)
@given(seeds)
def test_each_boosting_round_is_the_best_step_down_the_exponential_loss(seed):
    X, y = labelled_points(seed, 0.1)
    X = X.round(1)
    options = [s * np.where(c <= v, 1, -1) for c in X.T for v in np.unique(c)[:-1] for s in (1, -1)]
    alphas, stumps = adaboost.adaboost(X, y, 10)
    votes = np.zeros(len(y))
    for alpha, (dim, threshold, left, right) in zip(alphas, stumps, strict=True):
        losses = np.exp(-y * votes)
        lowest = min(2 * np.sqrt(losses[h == y].sum() * losses[h != y].sum()) for h in options)
        votes += alpha * np.where(X[:, dim] <= threshold, left, right)
        assert np.exp(-y * votes).sum() == pytest.approx(lowest)
    assert list(adaboost.predict(np.array(alphas), stumps, X)) == list(np.sign(votes))
