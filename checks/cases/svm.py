"""Inputs for svm.py, with the optimum of each and what known mistakes give on it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.random import Generator

import course_data
from autograder.kit import Call, Case, Source, distance
from checks.cases.clear_cut import (
    CLEAR,
    clear_cut,
    converges_sharply,
    is_free,
    is_guessable,
    is_support,
)
from reference.svm import svm_dual
from toolbox import quadprog

CUT_OFF = 1 - 1e-4
# Values that a program might have in place of its argument C. The handout's 1 has its own name.
SMALL_COSTS = (1e-3, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.5)
LARGE_COSTS = (2, 3, 4, 5, 10, 20, 50, 100, 1e3, 1e4)


@dataclass(frozen=True)
class Solved:
    X: Any
    y: np.ndarray
    C: float
    alpha: np.ndarray
    beta: np.ndarray
    beta0: float
    objective: float

    @property
    def scores(self) -> np.ndarray:
        return self.X @ self.beta

    @property
    def margins(self) -> np.ndarray:
        return self.y * (self.scores + self.beta0)

    @property
    def shares(self) -> np.ndarray:
        return self.alpha / self.C


def cases(source: Source) -> Iterator[Case]:
    news, solved = source.read("news.mat", _news)
    classifier = solved.beta, solved.beta0
    calls, known = _solving(solved, with_mistakes=False)
    calls |= {
        "training_rate": Call("error_rate", *classifier, news.X, news.y),
        "test_rate": Call("error_rate", *classifier, news.X_test, news.y_test),
        "points": _margin_call(*classifier, news.X, news.y),
    }
    yield Case(
        "news.mat, C = 1",
        calls,
        published=True,
        X_test=news.X_test,
        y_test=news.y_test,
        training=_rate(*classifier, news.X, news.y),
        test=_rate(*classifier, news.X_test, news.y_test),
        **known,
        **_rows(*classifier, news.X, news.y),
    )
    for concealed in (False, True):
        rng = source.rng("svm", concealed)
        for name, draw, low, high in (
            ("documents", _few_documents, 0.05, 0.14),
            ("points in 4-D", partial(_clouds, d=4, scale=0.3), 2.5, 4),
            ("points in 6-D, some repeated", partial(_clouds, d=6, repeats=4), 0.2, 0.45),
        ):
            solved = _small_problem(rng, draw, C=round(rng.uniform(low, high), 2))
            calls, known = _solving(solved, with_mistakes=True)
            yield Case(
                f"{len(solved.y)} {name}, C = {solved.C:g}", calls, concealed=concealed, **known
            )
        yield _placed_points(rng, concealed)


def _news(file: Any) -> tuple[course_data.Split, Solved]:
    news = course_data.read_news(file)
    solved = _solve(news.X, news.y, 1.0)
    if not is_free(solved).any():
        raise ValueError("at C = 1 it has no free support vector, so beta0 is not determined")
    return news, solved


def _solve(X: Any, y: np.ndarray, C: float) -> Solved:
    return Solved(X, y, C, **svm_dual(X, y, C))


def _few_documents(rng: Generator, y: np.ndarray) -> np.ndarray:
    word = np.arange(50)
    rates = 2 / (word + 5) * np.exp(0.6 * y[:, None] * (np.cos(word) + 0.35))
    return 1.0 * (rng.random(rates.shape) < rates * rng.uniform(0.5, 1.5, (len(y), 1)))


def _clouds(
    rng: Generator, y: np.ndarray, d: int, scale: float = 1, repeats: int = 0
) -> np.ndarray:
    """Overlapping and away from the origin, so that slack and bias both matter."""
    centres = (y[:, None] + (-1.5 if repeats else 1.5)) * (-1) ** np.arange(d) / d**0.5
    X = scale * (rng.standard_normal((len(y), d)) + centres)
    positive = np.flatnonzero(y > 0)
    X[positive[:repeats]] = X[positive[repeats : 2 * repeats]]
    return X


def _small_problem(rng: Generator, draw: Callable[..., np.ndarray], C: float) -> Solved:
    def labels() -> np.ndarray:
        n = int(rng.integers(30, 44))
        return rng.permutation(np.where(np.arange(n) < 0.6 * n, 1.0, -1.0))

    return clear_cut(
        labels, partial(draw, rng), lambda X, y: _solve(sp.csr_array(X), y, C), _tells_apart
    )


def _tells_apart(s: Solved) -> bool:
    """Whether solvers find the problem easy, and the usual wrong biases are far off."""
    X, support, free = s.X.toarray(), is_support(s), is_free(s)
    levels = s.y - s.scores
    if free.sum() < 3 or np.sum(support & ~free) < 4 or abs(s.beta0) < 0.4:
        return False
    if is_guessable(s.beta0, 0.012):  # just over the rubric's tolerance
        return False
    # First-order solvers stall where the free support vectors are nearly dependent.
    spread = np.linalg.svd(X[free] - X[free].mean(axis=0), compute_uv=False)[: free.sum() - 1]
    return (
        np.linalg.norm(X, 2) < 14 * spread.min()
        and min(abs(levels[rows].mean() - s.beta0) for rows in (support, ...)) > 0.1
        and converges_sharply(s, np.outer(s.y, s.y) * (X @ X.T), s.y, s.C)
    )


def _solving(s: Solved, with_mistakes: bool) -> tuple[dict[str, Call], dict[str, Any]]:
    calls = {
        "primal": Call("svm_primal", s.X, s.y, s.C, fields=("beta", "beta0", "objective")),
        "dual": Call("svm_dual", s.X, s.y, s.C, fields=("alpha", "beta", "beta0", "objective")),
    }
    support, free = is_support(s), is_free(s)
    levels, bound = s.y - s.scores, support & ~free
    # Equal rows can share their alpha in any way, so only one of them is sure to have some.
    sure = {(s.y[i], s.scores[i]) for i in np.flatnonzero(s.alpha > 0.02 * s.alpha.max())}
    signed = sp.csr_array(sp.diags_array(s.y) @ s.X)
    primal_slips = {"bias_sign": np.r_[s.beta, -s.beta0], "bias_left_out/dropped": np.r_[s.beta, 0]}
    alpha_slips = {"signed_alpha": s.alpha * s.y, "alpha_scale": s.alpha / s.C}
    if with_mistakes:
        primal_slips |= _mistaken_primals(signed.toarray(), s.y, s.C)
        alpha_slips |= _mistaken_duals(s.X.toarray(), s.y, s.C)
    return calls, {
        **{name: getattr(s, name) for name in ("y", "C", "alpha", "beta", "beta0")},
        "optimum": s.objective,
        **_dual_objective(signed),
        "signed_rows": signed,
        "alpha_to_beta": signed.T,
        "surely_inside": s.margins < 1 - CLEAR,
        "surely_outside": s.margins > 1 + CLEAR,
        "support_interval": (len(sure), int(np.sum(s.margins < 1 + CLEAR))),
        "primal_slips": _unlike(np.r_[s.beta, s.beta0], primal_slips),
        "alpha_slips": _unlike(s.alpha, alpha_slips),
        "beta_slips": {
            "beta_without_labels": s.X.T @ s.alpha,
            "beta_from_free_only": signed.T @ (s.alpha * free),
        },
        "beta0_slips": {
            "bias_from_all_support": levels[support].mean(),
            "bias_counts_rows_at_bounds/all": levels.mean(),
            "bias_counts_rows_at_bounds/below_c": levels[~bound].mean(),
            "bias_sign": -s.beta0,
            "bias_left_out": 0,
            "bias_without_label": np.mean(1 - s.scores[free]),
            "bias_without_label/inner": np.mean((s.y - s.X @ (s.X.T @ s.alpha))[free]),
            "bias_from_extremes": -(s.scores[s.y < 0].max() + s.scores[s.y > 0].min()) / 2,
        },
    }


def _dual_objective(signed: sp.csr_array) -> dict[str, Any]:
    """As a weighted sum of squares for `evaluate`, so that the rubric need not spell it out."""
    n, d = signed.shape

    def weights(linear: float, quadratic: float) -> np.ndarray:
        """The sum s of the alphas is ((s + 1)^2 - (s - 1)^2) / 4."""
        return np.r_[linear / 4, -linear / 4, np.full(d, -quadratic / 2)]

    return {
        "dual_objective": {
            "rows": sp.csc_array(sp.vstack([np.ones((2, n)), signed.T])),
            "shifts": np.r_[1, -1, np.zeros(d)],
            "weights": weights(1, 1),
        },
        "dual_objective_slips": {
            "objective_term_missing/first": weights(0, 1),
            "objective_term_missing/second": weights(1, 0),
            "objective_term_doubled": weights(1, 2),
        },
    }


def _unlike(right: np.ndarray, slips: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: slip for name, slip in slips.items() if distance(slip, right) > 0.03}


def _mistaken_primals(signed: np.ndarray, y: np.ndarray, C: float) -> dict[str, np.ndarray]:
    n, d = signed.shape

    def solve(
        cost: float = C,
        bias_curvature: float = 0,
        slack_curvature: float = 0,
        least_beta: float = -np.inf,
        least_bias: float = -np.inf,
        bias_factor: float = 1,
    ) -> np.ndarray:
        """The variables are beta, beta0 and the slacks; the last are not returned."""
        H = np.diag(np.r_[np.ones(d), bias_curvature, np.full(n, slack_curvature)])
        f = np.r_[np.zeros(d + 1), np.full(n, cost)]
        A = -np.c_[signed, bias_factor * y, np.eye(n)]
        lb = np.r_[np.full(d, least_beta), least_bias, np.zeros(n)]
        solution, _ = quadprog(H, f, A, -np.ones(n), lb=lb)
        return solution[: d + 1]

    return {
        **{name: solve(cost=cost) for name, cost in _mistaken_costs(C, n).items()},
        "factor_of_two/doubled": solve(cost=C / 2),
        "factor_of_two/halved": solve(cost=C * 2),
        "bias_regularised": solve(bias_curvature=1),
        "bias_left_out": solve(bias_curvature=1, bias_factor=0),
        "weights_bounded": solve(least_beta=0, least_bias=0),
        "bias_left_out/bounded": solve(least_bias=0),
        "squared_slack": solve(cost=0, slack_curvature=2 * C),
        "squared_slack/halved": solve(cost=0, slack_curvature=C),
    }


def _mistaken_duals(X: np.ndarray, y: np.ndarray, C: float) -> dict[str, np.ndarray]:
    n, K = len(y), X @ X.T
    right = {"H": np.outer(y, y) * K, "f": -np.ones(n), "Aeq": y, "beq": 0, "lb": 0, "ub": C}
    changes: dict[str, dict[str, Any]] = {
        **{name: {"ub": cost} for name, cost in _mistaken_costs(C, n).items()},
        "factor_of_two/doubled": {"H": 2 * np.outer(y, y) * K},
        "factor_of_two/halved": {"H": np.outer(y, y) * K / 2},
        "no_equality_constraint": {"Aeq": None, "beq": None},
        "bound_missing": {"ub": None},
        "signs_in_h": {"H": K},
    }
    alphas = {}
    for name, change in changes.items():
        with suppress(ValueError):  # the mistake leaves no solution on this input
            alphas[name] = quadprog(**right | change)[0]
    return alphas


def _mistaken_costs(C: float, n: int) -> dict[str, float]:
    fixed = {f"c_fixed/{cost:g}": cost for cost in SMALL_COSTS + LARGE_COSTS}
    return {"c_ignored": 1, "c_over_n": C / n, "c_inverted": 1 / C, **fixed}


def _placed_points(rng: Generator, concealed: bool) -> Case:
    """Points put just to either side of the boundary and of the margin, and on the margin."""
    d, edges = 4, np.repeat([-0.005, 0.005, 0.995, 1 - 1e-10, 1 + 1e-10, 1.005], 2)
    beta, beta0 = rng.uniform(0.8, 2, d) * rng.choice([-1, 1], d), rng.uniform(0.6, 1.4)

    def draw(n: int) -> tuple[Any, np.ndarray]:
        spread = rng.normal(0.9, 1.3, n)
        margins = np.r_[edges, -1.5, spread[np.minimum(abs(spread), abs(spread - 1)) > 0.01], -0.5]
        y = np.r_[np.tile([1.0, -1.0], 6), rng.choice([1.0, 1.0, -1.0], len(margins) - 12)]
        X = rng.standard_normal((len(y), d))
        X += np.outer(y * margins - beta0 - X @ beta, beta / (beta @ beta))
        return sp.csr_array(X), y

    # With many rows, two mistakes seldom give the same rate by chance.
    training, test = ((beta, beta0, *draw(int(rng.integers(600, 900)))) for _ in range(2))
    calls = {
        "training_rate": Call("error_rate", *training),
        "test_rate": Call("error_rate", *test),
        "points": _margin_call(*training),
    }
    known = {"training": _rate(*training), "test": _rate(*test), **_rows(*training)}
    return Case("points near the boundary and the margin", calls, concealed=concealed, **known)


def _margin_call(*args: Any) -> Call:
    return Call("margin_points", *args, fields=("misclassified", "within_margin"))


def _rate(beta: np.ndarray, beta0: float, X: Any, y: np.ndarray) -> dict[str, Any]:
    f = X @ beta + beta0
    rate = np.mean(y * f < 0)
    slips = {
        "accuracy": 1 - rate,
        "rate_not_a_fraction/count": rate * len(y),
        "rate_not_a_fraction/percent": rate * 100,
        "bias_unused": np.mean(y * (f - beta0) < 0),
        "bias_unused/zero_is_wrong": np.mean(y * (X @ beta) <= 0),
        "bias_unused/subtracted": np.mean(y * (f - 2 * beta0) < 0),
        "column_against_row": np.mean(np.sign(f)[:, None] != y),
        "margin_as_error": np.mean(y * f < 1),
        "margin_as_error/cut_off": np.mean(y * f < CUT_OFF),
    }
    telling = {name: slip for name, slip in slips.items() if not _is_round_rate(slip)}
    return {"errors": int(np.sum(y * f < 0)), "rows": len(y), "slips": telling}


def _is_round_rate(value: float) -> bool:
    """Whether a placeholder such as 0.5 could give it, so that it shows no particular mistake."""
    return bool(value <= 1 and abs(value - round(value, 2)) < 1e-5)


def _rows(beta: np.ndarray, beta0: float, X: Any, y: np.ndarray) -> dict[str, Any]:
    f = X @ beta + beta0
    margins, rows = y * f, np.flatnonzero

    def below(cut_off: float) -> dict[str, np.ndarray]:
        return {
            "indices_from_one": rows(margins < cut_off) + 1,
            "bias_unused": rows(y * (f - beta0) < cut_off),
            "bias_unused/subtracted": rows(y * (f - 2 * beta0) < cut_off),
            "margin_without_labels": rows(f < cut_off),
        }

    return {
        "misclassified": {
            "must": rows(margins < -1e-9),
            "may": rows(margins < 1e-9),
            "slips": below(0) | {"margin_as_error": rows(margins < CUT_OFF)},
        },
        "within_margin": {
            "must": rows((margins > 1e-9) & (margins < 1 - 2e-3)),
            "may": rows(margins < 1 - 1e-6),
            "slips": below(CUT_OFF)
            | {
                "no_margin_tolerance": rows(margins < 1),
                "no_margin_tolerance/above": rows(margins < 1 + 1e-4),
                "geometric_margin": rows(margins / np.linalg.norm(beta) < CUT_OFF),
            },
        },
    }
