"""Optimality conditions that both SVM rubrics use, each relative to the problem's own scale."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from autograder.kit import Case, Failure, Tolerance

CONSTRAINT = Tolerance("violation of a constraint, over its scale", 1.5e-2)
RIDGE = Tolerance("ridge added to the kernel matrix", 2e-3)

_SURELY_FREE = 1e-2  # alpha is this share of its upper bound away from both bounds
_USUAL_CUT_OFFS = np.outer(10.0 ** np.arange(-8, -2), [1, 2, 3, 5]).ravel()
_TINY_CUT_OFFS = np.r_[0, 10.0 ** np.arange(-15, -8)]
_AT_BOUND = 1e-3  # as a share of the upper bound
_SAME = 2e-3
_EXACT = 1e-5  # for naming a mistake: so many sets of rows are tried that a near match is chance


def evaluate(function: Mapping[str, Any], alpha: np.ndarray) -> float:
    """A function of alpha that a case stores, in a form that fits any quadratic program.

    Students get this code, and deriving the objectives is their work.
    """
    return function["weights"] @ (function["rows"] @ alpha + function["shifts"]) ** 2


def is_placeholder(case: Case, alpha: np.ndarray) -> bool:
    """Whether alpha is constants or arbitrary numbers, and not a solution to even a wrong problem.

    The other inputs are vetted to have alphas at both bounds and between them. Published ones are
    not, and there a right solver may even stop at its starting point.
    """
    if case.published:
        return False
    sizes = np.abs(alpha)
    if len(np.unique(sizes)) <= 2:
        return True
    is_balanced = abs(alpha @ case.y) <= CONSTRAINT.limit * sizes.sum()
    has_zeros = np.mean(sizes < 1e-2 * sizes.max()) > 0.1
    return not (is_balanced or has_zeros)


def require_attempt(case: Case, alpha: np.ndarray, like: list[str]) -> None:
    """For checks that a placeholder could pass."""
    if is_placeholder(case, alpha):
        raise Failure(
            "Your alphas are constant, or neither balance the classes nor pick out support "
            "vectors; expected the solution of a quadratic program.",
            like,
        )


def require_box_and_balance(
    alpha: np.ndarray, y: np.ndarray, upper: float, upper_name: str, like: list[str]
) -> None:
    if not CONSTRAINT.allows(min(alpha.min(), 0) / upper):
        raise Failure(f"Your smallest alpha is {alpha.min():.4g}; expected at least 0.", like)
    if not CONSTRAINT.allows(max(alpha.max() / upper - 1, 0)):
        limit = f"{upper_name} = {upper:.4g}"
        raise Failure(f"Your largest alpha is {alpha.max():.4g}; expected at most {limit}.", like)
    if not CONSTRAINT.allows(alpha @ y / max(alpha.sum(), upper)):
        totals = " and ".join(f"{alpha[y == label].sum():.4g}" for label in (1, -1))
        raise Failure(f"Your alphas sum to {totals} in the two classes; expected equal sums.", like)


def require_no_ridge(margins: np.ndarray, alpha: np.ndarray, y: np.ndarray, upper: float) -> None:
    """A ridge barely moves the objective, but leaves a mark that no solver's noise imitates.

    The free support vectors then fall short of the margin in exact proportion to their alphas.
    """
    free = np.minimum(alpha, upper - alpha) > _SURELY_FREE * upper
    if free.sum() < 8:
        return
    terms = np.c_[alpha, y > 0, y < 0][free]
    fit = np.linalg.lstsq(terms, margins[free], rcond=None)[0]
    unexplained = np.std(margins[free] - terms @ fit)
    ridge = -fit[0]
    if unexplained < 0.02 * ridge * np.std(alpha[free]) and not RIDGE.allows(ridge):
        message = f"Your alpha solves the problem with {ridge:.2g} added to the diagonal of H."
        raise Failure(message, "large_ridge")


def distance_from_margin(
    case: Case, offsets: np.ndarray, alpha: np.ndarray, upper: float, groups: Sequence[np.ndarray]
) -> float:
    """How far a claimed margin is from the free support vectors of the student's own alpha.

    `offsets` says how far each point is from that margin, and each of `groups` must agree with it.
    A solver at its default tolerance leaves alphas slightly off their bounds, so a usual cut-off
    may let in points that are not free. What the right formula then gives is accepted too, unless
    the cut-off does nothing at all at one of the bounds, on an input vetted so that it would.
    """
    sure = np.minimum(alpha, upper - alpha) > _SURELY_FREE * upper
    if is_placeholder(case, alpha):
        error = np.inf  # its free vectors span almost any claim, so only the formula can count
    else:
        error = max(_distance_from_span(offsets[sure & group]) for group in groups)
    if error <= _SAME:
        return 0
    lows, highs = _selections(alpha, upper, _USUAL_CUT_OFFS)
    at_bounds = [~sure & (alpha < upper / 2), ~sure & (alpha > upper / 2)]
    for low, high in product(lows, highs):
        idle = any(bound.any() and (low & high)[bound].all() for bound in at_bounds)
        if (case.published or not idle) and _comes_from(low & high, offsets, groups, _SAME):
            return 0
    return float(error)


def _distance_from_span(offsets: np.ndarray) -> float:
    return max(offsets.min(), -offsets.max(), 0) if offsets.size else np.inf


def _selections(
    alpha: np.ndarray, upper: float, cut_offs: np.ndarray
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The sets of rows that these cut-offs, absolute or relative, keep at each of the bounds."""
    scaled = np.outer([1, upper, alpha.max()], cut_offs).reshape(-1, 1)
    lows = {rows.tobytes(): rows for rows in alpha > scaled}
    highs = {rows.tobytes(): rows for rows in alpha < upper - scaled}
    return list(lows.values()), list(highs.values())


def _comes_from(
    rows: np.ndarray,
    offsets: np.ndarray,
    groups: Sequence[np.ndarray],
    limit: float = _EXACT,
    summaries: Sequence[Callable[..., Any]] = (np.mean, np.median, itemgetter(0), itemgetter(-1)),
) -> bool:
    """Whether the claimed margin is one of the summaries of these rows, in each group."""
    parts = [offsets[rows & group] for group in groups]
    if not all(part.size for part in parts):
        return False
    return any(all(abs(summary(part)) <= limit for part in parts) for summary in summaries)


def source_of_margin(
    offsets: np.ndarray, alpha: np.ndarray, upper: float, groups: Sequence[np.ndarray]
) -> Literal["all support", "one at upper", "some at bounds"] | None:
    """Which rows that are not free a wrong margin comes from, if it is one of the usual choices.

    It cannot tell why they were counted: no test on alpha and too fine a one keep the same rows.
    """
    at_zero = np.abs(alpha) < _AT_BOUND * upper
    at_upper = np.abs(alpha - upper) < _AT_BOUND * upper
    at_bounds = at_zero | at_upper
    if not at_bounds.any():
        return None
    every = np.ones(len(alpha), bool)
    averages = (np.mean, np.median)
    lows, highs = _selections(alpha, upper, np.r_[_TINY_CUT_OFFS, _USUAL_CUT_OFFS])
    for rows in (every, alpha > 0):
        if at_zero[rows].any() and _comes_from(rows, offsets, groups, summaries=averages):
            return "some at bounds"
    if at_upper.any():
        if any(_comes_from(rows, offsets, groups, summaries=[np.mean]) for rows in lows):
            return "all support"
        if _comes_from(~at_zero, offsets, groups, summaries=[np.median]):
            return "some at bounds"
        if all(np.any(np.abs(offsets[at_upper & group]) <= _EXACT) for group in groups):
            return "one at upper"
    for low, high in product([every, *lows], [every, *highs]):
        if (low & high & at_bounds).any() and _comes_from(low & high, offsets, groups):
            return "some at bounds"
    return None


def require_between(count: int, interval: tuple[int, int], what: str, like: list[str]) -> None:
    fewest, most = interval
    if not fewest <= count <= most:
        expected = str(fewest) if fewest == most else f"{fewest} to {most}"
        raise Failure(f"You get {count} {what}; right solutions get {expected}.", like)
