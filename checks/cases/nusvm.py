"""Inputs for nusvm.py, with the optimum of each and what known mistakes give on it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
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
from reference.nusvm import nusvm_train
from toolbox import Kgaussian, Klinear, Kpoly, quadprog

MAX_ROWS_FOR_MISTAKES = 300  # on larger data they take long, and the small inputs name them anyway
HANDOUT_NUS = (0.01, 0.1, 0.3, 0.5, 0.7)

Kernel = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Setting:
    data: course_data.Split
    kernel: Kernel
    param: float

    @cached_property
    def expansion(self) -> np.ndarray:
        """Takes alpha to the discriminant, less w0, at each training point."""
        return self.kernel(self.data.X, self.data.X, self.param) * self.data.y

    @cached_property
    def test_expansion(self) -> np.ndarray:
        return self.kernel(self.data.X_test, self.data.X, self.param) * self.data.y

    @cached_property
    def objective(self) -> dict[str, np.ndarray]:
        """As a weighted sum of squares for `evaluate`, so that the rubric need not spell it out."""
        values, vectors = np.linalg.eigh(self.data.y[:, None] * self.expansion)
        return {"rows": vectors.T, "shifts": np.zeros(len(values)), "weights": values / 2}


class Solved:
    def __init__(self, setting: Setting, nu: float) -> None:
        self.setting, self.nu, self.y = setting, nu, setting.data.y
        solution = nusvm_train(setting.data.X, self.y, setting.kernel, setting.param, nu)
        self.alpha, self.w0, self.rho = solution["alpha"], solution["w0"], solution["rho"]
        self.shares = self.alpha * len(self.y)
        self.g = setting.expansion @ self.alpha
        self.margins = self.y * (self.w0 + self.g) / self.rho

    def offsets_from(self, rows: np.ndarray, g: Any = None) -> tuple[float, float]:
        g = self.g if g is None else g
        above, below = (g[rows & (self.y == label)].mean() for label in (1, -1))
        return -(above + below) / 2, (above - below) / 2


def cases(source: Source) -> Iterator[Case]:
    for solved in source.read("data_ps3_2.mat", _handout_experiment):
        yield _case(f"set 2, nu = {solved.nu:g}", solved, concealed=False, published=True)
    for concealed in (False, True):
        rng = source.rng("nusvm", concealed)
        for name, kernel, param, d, spread, nus in (
            ("linear kernel", Klinear, 1, 5, 1.5, (0.4, 0.48)),
            ("polynomial of degree 3", Kpoly, 3, 3, 0.5, (0.52, 0.6)),
            ("polynomial of degree 2", Kpoly, 2, 3, 0.8, (0.33, 0.38)),
            ("Gaussian", Kgaussian, round(rng.uniform(1.5, 2.2), 1), 2, 1.5, (0.62, 0.68)),
        ):
            solved = _small_problem(rng, kernel, param, d, spread, round(rng.uniform(*nus), 2))
            width = f" of width {param:g}" if kernel is Kgaussian else ""
            yield _case(
                f"{len(solved.y)} points, {name}{width}, nu = {solved.nu:g}", solved, concealed
            )


def _handout_experiment(file: Any) -> list[Solved]:
    setting = Setting(course_data.read_sets(file)[2], Kgaussian, 1.0)
    solutions = [Solved(setting, nu) for nu in HANDOUT_NUS]
    if not all(solved.rho > 0 for solved in solutions):
        raise ValueError("set 2 does not give rho > 0 and free support vectors for every nu")
    return solutions


def _small_problem(
    rng: Generator, kernel: Kernel, param: float, d: int, spread: float, nu: float
) -> Solved:
    def labels() -> np.ndarray:
        n = int(rng.integers(22, 36))
        return rng.permutation(np.where(np.arange(n) < 0.55 * n, 1.0, -1.0))

    def rows(y: np.ndarray) -> np.ndarray:
        """Classes of unequal spread, off the origin, and further apart where nu is small."""
        centres = (0.7 / nu * y[:, None] + 0.5) / d**0.5
        return spread * (rng.standard_normal((len(y), d)) * (1 + y[:, None] / 4) + centres)

    y_test = np.tile([1.0, -1.0], 100)
    X_test = rows(y_test)

    def solve(X: np.ndarray, y: np.ndarray) -> Solved:
        return Solved(Setting(course_data.Split(X, y, X_test, y_test), kernel, param), nu)

    return clear_cut(labels, rows, solve, _tells_apart)


def _tells_apart(s: Solved) -> bool:
    """Whether solvers find the problem easy, and the usual wrong offsets are far off."""
    fewer, more = sorted(np.sum(is_free(s) & (s.y == label)) for label in (1, -1))
    H = s.y[:, None] * s.setting.expansion
    reach = 0.024 * s.rho  # just over the rubric's tolerance
    return (
        s.rho > max(0.04, 0.015 * H.diagonal().mean())
        and 0 < fewer < more
        and abs(s.w0) > 0.3 * s.rho
        and not is_guessable(s.w0, reach)
        and not is_guessable(s.rho, reach)
        and min(abs(np.subtract(s.offsets_from(is_support(s)), (s.w0, s.rho)))) > 0.1 * s.rho
        and converges_sharply(s, H, s.y, 1 / len(s.y), s.nu)
    )


def _case(title: str, s: Solved, concealed: bool, published: bool = False) -> Case:
    setting, data = s.setting, s.setting.data
    call = Call(
        "nusvm_train",
        data.X,
        s.y,
        setting.kernel,
        setting.param,
        s.nu,
        fields=("alpha", "w0", "rho"),
    )
    test_margins = data.y_test * (s.w0 + setting.test_expansion @ s.alpha) / s.rho
    return Case(
        title,
        {"trained": call},
        concealed=concealed,
        published=published,
        X=data.X,
        y_test=data.y_test,
        **{name: getattr(s, name) for name in ("y", "nu", "alpha", "w0", "rho")},
        optimum=s.alpha @ (s.y * s.g) / 2,
        objective=setting.objective,
        expansion=setting.expansion,
        test_expansion=setting.test_expansion,
        training_interval=_errors(s.margins),
        test_interval=_errors(test_margins),
        support_interval=(int(np.sum(s.shares > 0.5)), int(np.sum(s.margins < 1 + 4 * CLEAR))),
        alpha_slips=_mistaken_alphas(s),
        offset_slips=_mistaken_offsets(s),
    )


def _errors(margins: np.ndarray) -> tuple[int, int]:
    return int(np.sum(margins < -2 * CLEAR)), int(np.sum(margins < 2 * CLEAR))


def _mistaken_alphas(s: Solved) -> dict[str, np.ndarray]:
    X, y, n = s.setting.data.X, s.y, len(s.y)
    kernel, param = s.setting.kernel, s.setting.param

    def hessian(kernel: Kernel, param: float) -> dict[str, Any]:
        return {"H": np.outer(y, y) * kernel(X, X, param)}

    right = hessian(kernel, param) | {"f": np.zeros(n), "A": -np.ones(n), "b": -s.nu}
    right |= {"Aeq": y, "beq": 0, "lb": 0, "ub": 1 / n}
    changes: dict[str, dict[str, Any]] = {
        "kernel_ignored/linear": hessian(Klinear, 0),
        "kernel_ignored/gaussian": hessian(Kgaussian, param),
        "kernel_ignored/unit_gaussian": hessian(Kgaussian, 1) if kernel is not Kgaussian else {},
        "param_ignored/1": hessian(kernel, 1),
        "param_ignored/2": hessian(kernel, 2),
        "upper_bound/none": {"ub": None},
        "upper_bound/hundred": {"ub": 1 / 100},
        "upper_bound/one_class": {"ub": 1 / (s.nu * n)},
        "nu_fixed": {"b": -0.5},
        "no_equality_constraint": {"Aeq": None, "beq": None},
        "signs_in_h": {"H": kernel(X, X, param)},
        "other_objective": {"f": -np.ones(n)},
    }
    alphas = {
        "signed_alpha": s.alpha * y,
        "alpha_scale/libsvm": s.alpha * n,
        "alpha_scale/sum_one": s.alpha / s.nu,
        "alpha_scale/margin_one": s.alpha / s.rho,
    }
    for name, change in changes.items() if n <= MAX_ROWS_FOR_MISTAKES else ():
        with suppress(ValueError):  # the mistake leaves no solution on this input
            alphas[name] = quadprog(**right | change)[0]
    return {name: alpha for name, alpha in alphas.items() if distance(alpha, s.alpha) > 0.06}


def _mistaken_offsets(s: Solved) -> dict[str, dict[str, float]]:
    support, free = is_support(s), is_free(s)
    X, g, y = s.setting.data.X, s.g[free], s.y[free]
    pairs = {
        "offsets_from_all_support": s.offsets_from(support),
        "offsets_count_rows_at_bounds/all": s.offsets_from(np.ones(len(s.y), bool)),
        "offsets_count_rows_at_bounds/below_bound": s.offsets_from(free | ~support),
        "classes_pooled": (-g.mean(), np.mean(y * g)),
        "classes_pooled/rho_follows": (s.w0, np.mean(y * (g - g.mean()))),
        "c_svm_bias": (np.mean(y - g), np.mean(y * (g + np.mean(y - g)))),
        "half_missing": (2 * s.w0, 2 * s.rho),
        "half_missing/halved": (s.w0 / 2, s.rho / 2),
        "offsets_without_kernel": s.offsets_from(free, X @ X.T @ (s.alpha * s.y)),
        "offsets_swapped": (s.rho, s.w0),
    }
    return {
        "w0": {name: w0 for name, (w0, _) in pairs.items()} | {"w0_sign": -s.w0, "w0_left_out": 0},
        "rho": {name: rho for name, (_, rho) in pairs.items()} | {"rho_sign": -s.rho},
    }
