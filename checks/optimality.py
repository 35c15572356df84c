"""Optimality conditions that both SVM rubrics use, each relative to the problem's own scale."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from autograder.kit import Case, Failure, Tolerance

CONSTRAINT = Tolerance("violation of a constraint, over its scale", 1.5e-2)
RIDGE = Tolerance("ridge added to the kernel matrix", 2e-3)

_SURELY_FREE = 1e-2  # alpha is this share of its upper bound away from both bounds
_USUAL_CUT_OFFS = np.outer(10.0 ** np.arange(-8, -2), [1, 2, 3, 5]).ravel()
_SAME = 2e-3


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
    cut_offs = np.r_[_USUAL_CUT_OFFS, _USUAL_CUT_OFFS * upper, _USUAL_CUT_OFFS * alpha.max()]
    lows = {row.tobytes(): row for row in alpha > cut_offs[:, None]}
    highs = {row.tobytes(): row for row in alpha < upper - cut_offs[:, None]}
    at_bounds = [~sure & (alpha < upper / 2), ~sure & (alpha > upper / 2)]
    for low, high in product(lows.values(), highs.values()):
        idle = any(bound.any() and (low & high)[bound].all() for bound in at_bounds)
        if (case.published or not idle) and comes_from(low & high, offsets, groups):
            return 0
    return float(error)


def _distance_from_span(offsets: np.ndarray) -> float:
    return max(offsets.min(), -offsets.max(), 0) if offsets.size else np.inf


def comes_from(rows: np.ndarray, offsets: np.ndarray, groups: Sequence[np.ndarray]) -> bool:
    """Whether the claimed margin is the mean, median, first or last of these rows in each group."""
    parts = [offsets[rows & group] for group in groups]
    if not all(part.size for part in parts):
        return False
    summaries = np.abs([[p.mean(), np.median(p), p[0], p[-1]] for p in parts])
    return bool(summaries.max(axis=0).min() <= _SAME)


def tolerance_slips(
    offsets: np.ndarray, alpha: np.ndarray, upper: float, groups: Sequence[np.ndarray]
) -> list[str]:
    exact = (alpha > 0, (alpha > 0) & (alpha < upper))
    if any(comes_from(rows, offsets, groups) for rows in exact):
        return ["no_alpha_tolerance"]
    return []


def require_between(count: int, interval: tuple[int, int], what: str, like: list[str]) -> None:
    fewest, most = interval
    if not fewest <= count <= most:
        expected = str(fewest) if fewest == most else f"{fewest} to {most}"
        raise Failure(f"You get {count} {what}; right solutions get {expected}.", like)
