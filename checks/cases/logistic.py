"""Inputs for logistic.py, with the right values and what known mistakes give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit, log_expit, log_softmax, softmax

from autograder.kit import Call, Case, Source
from drivers.logistic import with_labels_from_one
from reference import logistic

LARGE_LOGIT = 3000
CURVATURES = 0.06, 1.0  # for each row, at the maximum; they set the steps that converge


@dataclass(frozen=True)
class Model:
    """One of the two models on one data set. Its weights are one flat vector, theta."""

    ordinal: bool
    X: np.ndarray
    y: np.ndarray
    C: int

    @property
    def name(self) -> str:
        return "ordinal" if self.ordinal else "multinomial"

    def arguments(self, theta: np.ndarray) -> tuple[Any, ...]:
        weights = (
            np.split(theta, [self.X.shape[1]]) if self.ordinal else [theta.reshape(self.C, -1)]
        )
        return *weights, self.X, self.y

    def likelihood(self, theta: np.ndarray) -> float:
        return getattr(logistic, f"{self.name}_log_likelihood")(*self.arguments(theta))

    def gradient(self, theta: np.ndarray) -> np.ndarray:
        return np.concatenate(getattr(logistic, f"{self.name}_gradient")(*self.arguments(theta)))

    def fit(self) -> np.ndarray:
        return np.concatenate(getattr(logistic, f"{self.name}_fit")(self.X, self.y, self.C))

    def case(self, calls: dict[str, Call], concealed: bool, **known: Any) -> Case:
        n, d = self.X.shape
        title = f"{self.name}, {n} rows, {d} features, {self.C} classes"
        return Case(title, calls, concealed=concealed, ordinal=self.ordinal, C=self.C, d=d, **known)


def cases(source: Source) -> Iterator[Case]:
    # C is never d + 1, so a transposed W shows in its shape.
    for concealed, at_point, to_fit in ((False, (4, 2), (3, 3)), (True, (5, 3), (4, 2))):
        for ordinal in (False, True):
            rng = source.rng("ordinal" if ordinal else "multinomial", concealed)
            yield _at_a_point(rng, ordinal, *at_point, concealed)
            yield _to_fit(rng, ordinal, *to_fit, concealed)


def _at_a_point(rng: Generator, ordinal: bool, C: int, d: int, concealed: bool) -> Case:
    y = rng.permutation(np.r_[np.tile(np.arange(C), 4), rng.integers(C, size=rng.integers(5, 15))])
    model = Model(ordinal, rng.normal(0.3, 1, (len(y), d)), y, C)
    if ordinal:
        w = rng.uniform(0.4, 0.9, d) * (-1) ** rng.permutation(d)
        alpha = np.cumsum(rng.uniform(0.5, 1.3, C - 1)) - C / 2
        theta, large = np.r_[w, alpha], np.r_[w * LARGE_LOGIT / np.abs(model.X @ w).max(), alpha]
        names = [f"w[{j}]" for j in range(d)] + [f"alpha[{c}]" for c in range(C - 1)]
    else:
        theta = rng.normal(0, 0.6, C * (d + 1))
        large = theta * LARGE_LOGIT / np.abs(_logits(model, theta)).max()
        names = [f"W[{c}, {j}]" for c in range(C) for j in range(d + 1)]
    calls, expected, slips = {}, {}, {}
    for prefix, point in (("", theta), ("large_", large)):
        arguments = model.arguments(point)
        for name, function in (("likelihood", "log_likelihood"), ("gradient", "gradient")):
            call = partial(Call, f"{model.name}_{function}", *arguments)
            calls[f"{prefix}{name}"] = call()
            calls[f"{prefix}{name}_from_one"] = call(driver=with_labels_from_one)
        expected[f"{prefix}likelihood"] = np.array([model.likelihood(point)])
        expected[f"{prefix}gradient"] = _differences(model.likelihood, point)
        slips[f"{prefix}likelihood"], slips[f"{prefix}gradient"] = _slips(model, point)
    return model.case(calls, concealed, names=names, expected=expected, slips=slips)


def _to_fit(rng: Generator, ordinal: bool, C: int, d: int, concealed: bool) -> Case:
    """Draws until the likelihood is well conditioned at its maximum."""
    for _ in range(200):
        model = _overlapping_classes(rng, ordinal, C, d)
        theta = model.fit()
        hessian = _differences(model.gradient, theta)
        curvatures, directions = np.linalg.eigh(-(hessian + hessian.T) / 2)
        # Adding one vector to every row of W changes nothing, so d + 1 directions are flat.
        curved = slice(0 if ordinal else d + 1, None)
        curvatures, directions = curvatures[curved], directions[:, curved]
        if (
            CURVATURES[0]
            < curvatures[0] / len(model.y)
            < curvatures[-1] / len(model.y)
            < CURVATURES[1]
        ):
            return model.case(
                {"fitted": Call(f"{model.name}_fit", model.X, model.y, C)},
                concealed,
                maximiser=theta,
                maximum=model.likelihood(theta),
                curvature_root=(directions * np.sqrt(curvatures)).T,
            )
    raise ValueError("no well-conditioned data set was found")


def _overlapping_classes(rng: Generator, ordinal: bool, C: int, d: int) -> Model:
    """Whitened features, and classes of unequal size, so that the intercepts matter."""
    n = int(rng.integers(100, 131))
    shares = rng.permutation(np.r_[2.4, np.ones(C - 1)])
    y = rng.permutation(np.searchsorted(np.cumsum(shares) / shares.sum(), np.arange(n) / n))
    if ordinal:
        centres = np.outer(np.linspace(-0.9, 0.9, C), rng.choice([-1, 1], d)) / np.sqrt(d)
    else:
        angles = 2 * np.pi * np.arange(C) / C
        centres = 0.7 * np.c_[np.cos(angles), np.sin(angles), np.zeros((C, d - 2))]
    X = centres[y] + rng.standard_normal((n, d))
    left, _, right = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return Model(ordinal, np.sqrt(n) * left @ right, y, C)


def _differences(function: Callable[[np.ndarray], Any], theta: np.ndarray) -> np.ndarray:
    h = 1e-5
    steps = h * np.eye(len(theta))
    return np.array([function(theta + step) - function(theta - step) for step in steps]) / (2 * h)


def _logits(model: Model, theta: np.ndarray, intercept: int = 0, ones: int = 1) -> np.ndarray:
    return np.insert(model.X, intercept, ones, axis=1) @ theta.reshape(model.C, -1).T


def _slips(model: Model, theta: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    """A wrong log-likelihood brings a wrong gradient with it; other gradients are wrong alone."""
    right = model.likelihood
    wrong, gradients = (_ordinal_slips if model.ordinal else _multinomial_slips)(model, theta)
    wrong |= {
        "negated": lambda t: -right(t),
        "negated/mean": lambda t: -right(t) / len(model.y),
        "averaged": lambda t: right(t) / len(model.y),
        "log_base/2": lambda t: right(t) / np.log(2),
        "log_base/10": lambda t: right(t) / np.log(10),
        "log_missing/product": lambda t: np.exp(right(t)),
    }
    derived = {name: _differences(f, theta) for name, f in wrong.items()}
    return {name: [f(theta)] for name, f in wrong.items()}, derived | gradients


def _multinomial_slips(model: Model, theta: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    own = np.eye(model.C)[model.y]
    logits, rows = _logits(model, theta), np.insert(model.X, 0, 1, axis=1)
    likelihoods = {
        "intercept_last": lambda t: np.sum(
            own * log_softmax(_logits(model, t, rows.shape[1] - 1), 1)
        ),
        "intercept_left_out": lambda t: np.sum(own * log_softmax(_logits(model, t, ones=0), 1)),
        "softmax_axis": lambda t: np.sum(own * log_softmax(_logits(model, t), 0)),
        "normaliser_left_out": lambda t: np.sum(own * _logits(model, t)),
        "log_missing": lambda t: np.sum(own * softmax(_logits(model, t), 1)),
    }
    residuals = own - softmax(logits, 1)
    gradients = {
        "softmax_axis/formula": (own - softmax(logits, 0)).T @ rows,
        "own_class_only": (own * residuals).T @ rows,
        "intercept_left_out/column": residuals.T @ np.insert(model.X, 0, 0, axis=1),
        "intercept_last/column": np.roll(residuals.T @ rows, -1, axis=1),
    }
    return likelihoods, {name: gradient.ravel() for name, gradient in gradients.items()}


def _ordinal_slips(model: Model, theta: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    X, y, d = model.X, model.y, model.X.shape[1]

    def logits(t: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return np.r_[-np.inf, t[d:], np.inf][labels + 1] - X @ t[:d]

    likelihoods = {
        "score_sign": Model(True, -X, y, model.C).likelihood,
        "cumulative": lambda t: log_expit(logits(t, y)).sum(),
        "log_missing": lambda t: np.sum(expit(logits(t, y)) - expit(logits(t, y - 1))),
    }
    by_w, by_alpha = np.split(model.gradient(theta), [d])
    top, bottom = logits(theta, y), logits(theta, y - 1)
    from_below = np.bincount(y, expit(-top) + 1 / np.expm1(top - bottom))[:-1]
    gradients = {
        "w_gradient_sign": np.r_[-by_w, by_alpha],
        "alpha_gradient_sign": np.r_[by_w, -by_alpha],
        "one_sided_threshold/below": np.r_[by_w, from_below],
        "one_sided_threshold/above": np.r_[by_w, by_alpha - from_below],
        "lower_threshold_sign": np.r_[by_w, 2 * from_below - by_alpha],
    }
    return likelihoods, gradients
