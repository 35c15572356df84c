"""The rubric for features.py (hw2 2.1). Any transformation that separates the classes passes."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from autograder.kit import Answer, Case, Failure, Mistake, Rubric, Tolerance, distance
from checks.feature_maps import NOT_REAL, read_features
from checks.separability import is_separable

KERNEL = Tolerance("kernel, over the lengths of the two feature vectors", 1e-5)
ALIKE = Tolerance("likeness to a known mistake", 1e-9)

MISTAKES: dict[str, str | Mistake] = {
    "feature_count": "You return another number of features than the question asks for.",
    "not_real": NOT_REAL,
    "expects_many_points": Mistake(
        "Your function expects a larger array than it gets. It is given one point at a time: a "
        "plain number from `line`, or else an array of shape (2,).",
        "too many indices|AxisError|'float' object (is not subscriptable|has no)",
    ),
    "caret_for_power": Mistake("In Python a power is `**`, not `^`.", r"for \^|bitwise_xor"),
    "constant": "Your transformation gives every point the same features.",
    "linear": "Your features are linear in x. They separate nothing that was not separable before.",
    "order_kept": "Your feature keeps the points in their order, or reverses it, so one class "
    "still lies on both sides of the other.",
    "wrong_centre": "Your feature is centred on the wrong place. Look at the figure's axes.",
    "coordinate_ignored": "Your features ignore one of the two coordinates.",
    "redundant_feature": "One of your features is a linear function of the other, so the points "
    "lie on one line, and the second adds nothing.",
    "only_quadratic": "Your features are quadratic in x, so a line between them is a single conic "
    "in the figure. No conic separates these classes.",
    "kernel_of_inputs": "Your kernel is a stock one, applied to x and z. It has to follow from "
    "your own transformation.",
    "kernel_term_missing": "Your kernel accounts for only one of your features.",
    "kernel_constant_added": "Your kernel is off by a constant, which none of your features gives.",
    "kernel_scaled": "Your kernel is off by a factor. A feature's factor enters twice, once with x "
    "and once with z.",
    "kernel_cross_terms": "Your kernel also multiplies each feature of x by the other one of z.",
    "kernel_one_argument": "Your kernel uses only one of its two arguments.",
}
rubric = Rubric("Designing transformations (hw2 2.1)", MISTAKES)


@rubric.check(points=4)
def line_to_1d(case: Case, line_1d: Answer) -> None:
    """2.1.1: one feature separates `line`

    Plot your feature with `python check.py report features`.
    """
    require_separation(case, line_1d, "line_to_1d", 1)


@rubric.check(points=4)
def line_to_2d(case: Case, line_2d: Answer) -> None:
    """2.1.2: two features separate `line`

    Plot your features with `python check.py report features`.
    """
    require_separation(case, line_2d, "line_to_2d", 2)


@rubric.check(points=4)
def disc_to_1d(case: Case, disc_1d: Answer) -> None:
    """2.1.3: one feature separates `disc`

    Plot your feature with `python check.py report features`.
    """
    require_separation(case, disc_1d, "disc_to_1d", 1)


@rubric.check(points=4)
def rings_to_2d(case: Case, rings_2d: Answer) -> None:
    """2.1.4: two features separate `rings`

    Plot your features with `python check.py report features`.
    """
    require_separation(case, rings_2d, "rings_to_2d", 2)


@rubric.check(points=2)
def rings_kernel(case: Case, mapped: Answer, kernel: Answer) -> None:
    """2.1.5: the kernel corresponds to your transformation

    Write out the inner product of your features of x with those of z.
    """
    n = len(case.X)
    features = read_features(mapped, n, "`rings_to_2d`")
    if np.all(features == features[0]):
        message = f"`rings_to_2d` is the same at all {n} points; expected features that vary."
        raise Failure(message, "constant")
    if is_linear(features, case.X):  # or x itself, with the kernel x . z, would earn the points
        raise Failure("`rings_to_2d` is linear in x; expected features that are not.", "linear")
    values = read_features(kernel, n * n, "`rings_kernel`")
    if values.shape[1] != 1:
        raise Failure(f"`rings_kernel` returns {values.shape[1]} numbers; expected one.")
    yours, expected = values.reshape(n, n), features @ features.T
    lengths = np.linalg.norm(features, axis=1)
    # Where the features vanish, a kernel that is multiplied out still has its rounding errors.
    sizes = np.outer(lengths, lengths) + 1e-3 * np.median(lengths[lengths > 0]) ** 2
    errors = np.abs(yours - expected) / sizes
    if not KERNEL.allows(errors.max()):
        i, j = np.unravel_index(errors.argmax(), errors.shape)
        x, z = (f"({u:.4g}, {v:.4g})" for u, v in case.X[[i, j]])
        raise Failure(
            f"At x = {x} and z = {z} your kernel is {yours[i, j]:.7g}; expected "
            f"{expected[i, j]:.7g}, from your own `rings_to_2d`.",
            kernel_slips(case.X, features, yours)[:1],
        )


def require_separation(case: Case, results: Answer, function: str, count: int) -> None:
    features = read_features(results, len(case.y), f"`{function}`")
    if features.shape[1] != count:
        message = f"`{function}` returns a vector of length {features.shape[1]}; expected {count}."
        raise Failure(message, "feature_count")
    if is_separable(features, case.y):
        return
    if count == 1:
        minus, plus = (features[case.y == label] for label in (-1, 1))
        message = (
            f"Your feature runs from {minus.min():.4g} to {minus.max():.4g} in class -1, and from "
            f"{plus.min():.4g} to {plus.max():.4g} in class +1; expected a gap between the ranges."
        )
    else:
        message = (
            "Under your features the convex hulls of the two classes meet; expected a straight "
            "line between them."
        )
    raise Failure(message, next(flaws(case, features), ()))


def flaws(case: Case, features: np.ndarray) -> Iterator[str]:
    """Why these features fail, the most basic reason first."""
    features = rescaled(features)
    on_line, is_single = case.X.shape[1] == 1, features.shape[1] == 1
    if is_polynomial(features, case.X, 0):
        yield "constant"
    if is_polynomial(features, case.X, 1):
        yield "linear"
    for name, (rows, twins) in case.twins.items():
        if np.allclose(features[rows], features[twins], rtol=ALIKE.limit, atol=0):
            yield name
    if on_line and is_single:
        steps = np.diff(features[case.X[:, 0].argsort(), 0])
        turns = np.count_nonzero(np.diff(np.sign(steps[steps != 0])))
        if turns < 2:
            yield "wrong_centre" if turns else "order_kept"
    if not is_single:
        if any(is_polynomial(features[:, [k]], features[:, [1 - k]], 1) for k in (0, 1)):
            yield "redundant_feature"
        if not on_line and is_polynomial(features, case.X, 2):
            yield "only_quadratic"


def is_linear(features: np.ndarray, X: np.ndarray) -> bool:
    """Whatever each feature's scale and shift, either of which could hide a curve."""
    features = rescaled(features)
    return is_polynomial(rescaled(features - features[0]), X, 1)


def rescaled(features: np.ndarray) -> np.ndarray:
    return features / np.where(features.any(axis=0), np.abs(features).max(axis=0), 1)


def is_polynomial(values: np.ndarray, X: np.ndarray, degree: int) -> bool:
    factors = combinations_with_replacement([np.ones(len(X)), *X.T], degree)
    terms = np.transpose([np.prod([np.ones(len(X)), *each], axis=0) for each in factors])
    return distance(terms @ np.linalg.lstsq(terms, values)[0], values) <= ALIKE.limit


def kernel_slips(X: np.ndarray, features: np.ndarray, yours: np.ndarray) -> list[str]:
    right, dots, sums = features @ features.T, X @ X.T, features.sum(axis=1)
    slips = {
        **{f"kernel_term_missing/{k}": np.outer(f, f) for k, f in enumerate(features.T[:2])},
        **{f"kernel_of_inputs/{c}, {d}": (c + dots) ** d for c in (0, 1) for d in (1, 2, 3, 4)},
        "kernel_cross_terms": np.outer(sums, sums),
        "kernel_one_argument/x": np.broadcast_to(right.diagonal()[:, None], right.shape),
        "kernel_one_argument/z": np.broadcast_to(right.diagonal(), right.shape),
    }
    # A slip that is small beside the largest value would match any nearly right kernel.
    slips = {name: slip for name, slip in slips.items() if distance(slip, right) > KERNEL.limit}
    shift, factor = np.median(yours - right), yours.trace() / right.trace()
    slips["kernel_constant_added"] = right + shift
    if factor:
        slips["kernel_scaled"] = right * factor
    return ALIKE.matches(yours, slips)
