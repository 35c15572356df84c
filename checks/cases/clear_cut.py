"""Finds SVM inputs on which every right solution agrees, whatever its solver and cut-off."""

import warnings
from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np
from cvxopt import matrix, solvers

CLEAR = 0.05  # in margins: a point this far from the margin is on the same side for every solver
_REPAIRS = 12


class Solution(Protocol):
    @property
    def shares(self) -> np.ndarray:
        """alpha over its upper bound."""

    @property
    def margins(self) -> np.ndarray:
        """y f(x), scaled so that the margin is at 1."""


S = TypeVar("S", bound=Solution)


def is_support(solution: Solution) -> np.ndarray:
    return solution.shares > 1e-6


def is_free(solution: Solution) -> np.ndarray:
    return is_support(solution) & (solution.shares < 1 - 1e-6)


def is_guessable(value: float, reach: float) -> bool:
    """Whether a constant that people try is within `reach` of the value."""
    return any(abs(abs(value) - guess) < reach for guess in (0.5, 1))


def clear_cut(
    draw_labels: Callable[[], np.ndarray],
    draw_rows: Callable[[np.ndarray], np.ndarray],
    solve: Callable[[np.ndarray, np.ndarray], S],
    accept: Callable[[S], bool],
) -> S:
    """Draw points, and draw again those that are nearly but not quite free support vectors."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a draw may have no free support vector at all
        while True:
            y = draw_labels()
            X = draw_rows(y)
            for _ in range(_REPAIRS):
                s = solve(X, y)
                barely_free = np.minimum(s.shares, 1 - s.shares) < 0.03
                doubtful = np.where(is_free(s), barely_free, ~(np.abs(s.margins - 1) > CLEAR))
                if not doubtful.any():
                    # Lead with a point at each bound, so "the first support vector" is never free.
                    first = [s.shares.argmin(), s.shares.argmax()]
                    order = np.r_[first, np.setdiff1d(np.arange(len(y)), first)]
                    if accept(s := solve(X[order], y[order])):
                        return s
                    break
                X[doubtful] = draw_rows(y)[doubtful]


def converges_sharply(
    solution: Solution, H: np.ndarray, y: np.ndarray, upper: float, nu: float | None = None
) -> bool:
    """Whether CVXOPT, the first of the usual solvers to stop, gets the alphas near their bounds."""
    n = len(y)
    G, h = np.r_[-np.eye(n), np.eye(n)], np.repeat([0, upper], n)
    if nu:
        G, h = np.r_[G, -np.ones((1, n))], np.r_[h, -nu]
    parts = (H, np.zeros(n) if nu else -np.ones(n), G, h, y[None, :], 0.0)
    alpha = np.ravel(solvers.qp(*map(matrix, parts), options={"show_progress": False})["x"])
    leaks = np.minimum(alpha, upper - alpha)
    bounds = (~is_support(solution), is_support(solution) & ~is_free(solution))
    return all(at.any() and leaks[at].max() < 3e-7 and leaks[at].min() < 5e-9 for at in bounds)
