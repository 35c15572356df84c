"""The rubric for validity.py (hw2 2.2).

It holds no key. Both questions are judged alike, by whichever evidence the student gives.
"""

from fractions import Fraction

import numpy as np

from autograder.kit import Answer, Case, Failure, Mistake, Rubric, Tolerance
from checks.feature_maps import NOT_REAL, read_features

INNER_PRODUCT = Tolerance("inner products, over the kernel's size there", 2e-3)

MOST_POINTS = 50  # exact arithmetic is slow

MISTAKES: dict[str, str | Mistake] = {
    "no_evidence": "You give a decision without its evidence. Return the feature map itself, or "
    "the list of points.",
    "not_refuted": "Your points show nothing against this kernel. Either other points do, or it is "
    "valid. An eigenvalue of 0, or one that is negative through rounding, does not count.",
    "not_real": NOT_REAL,
    "coefficients_squared": "Your inner products have the squares of the kernel's coefficients. A "
    "feature's factor enters twice, once with x and once with z.",
    "coefficients_dropped": "Your inner products have the right powers of x z, without their "
    "coefficients.",
    "signs_lost": "Your inner products have the kernel's terms, but not their signs. Ask what a "
    "feature's sign does to an inner product.",
    "term_missing": "Your inner products lack one term of the kernel's expansion.",
    "features_summed": "You add the features up. Return them as a list.",
}
rubric = Rubric("Kernel or not? (hw2 2.2)", MISTAKES)


@rubric.check(points=2)
def first_kernel(case: Case, first: Answer) -> None:
    """2.2.1: the evidence settles whether (x z + 1)^2 is a kernel

    Expand k, and compare it with your inner product term by term.
    """
    require_evidence(case, first, "first_kernel")


@rubric.check(points=2)
def second_kernel(case: Case, second: Answer) -> None:
    """2.2.2: the evidence settles whether (x z - 1)^3 is a kernel

    Expand k, and compare it with your inner product term by term.
    """
    require_evidence(case, second, "second_kernel")


def require_evidence(case: Case, evidence: Answer, function: str) -> None:
    if isinstance(evidence.value, dict) and "features" in evidence.value:
        features = read_features(evidence["features"], len(case.probes), "`phi`")
        require_inner_products(case, features)
    else:
        points = Answer(evidence["points"].value, f"the result of `{function}`")
        require_refutation(case, read_points(points))


def require_inner_products(case: Case, features: np.ndarray) -> None:
    products, expected = features @ features.T, gram(case, case.probes)
    lengths = (1 + case.probes**2) ** (case.degree / 2)
    sizes = np.outer(lengths, lengths)
    errors = np.abs(products - expected) / sizes
    if not INNER_PRODUCT.allows(errors.max()):
        i, j = np.unravel_index(errors.argmax(), errors.shape)
        slips = {name: slip / sizes for name, slip in case.slips.items()}
        raise Failure(
            f"At x = {case.probes[i]:g} and z = {case.probes[j]:g} your features have the inner "
            f"product {products[i, j]:.6g}; expected k(x, z) = {expected[i, j]:.6g}.",
            INNER_PRODUCT.matches(products / sizes, slips, scale=1),
        )


def read_points(points: Answer) -> np.ndarray:
    # A bare decision must not be read as a number.
    parts = points.value if isinstance(points.value, list) else [points.value]
    expected = f"a feature map, or a list of 1 to {MOST_POINTS} numbers"
    if any(isinstance(part, bool | str) for part in parts):
        raise Failure(f"You return True, False or text; expected {expected}.", "no_evidence")
    if not isinstance(points.value, list | np.ndarray):
        raise points.malformed(expected)
    values = points.vector()
    if not 1 <= len(values) <= MOST_POINTS:
        raise points.malformed(expected)
    return values


def require_refutation(case: Case, points: np.ndarray) -> None:
    if is_positive_semidefinite(gram(case, np.array([Fraction(x) for x in points]))):
        raise Failure(
            f"Your points give a {len(points)} x {len(points)} Gram matrix with no negative "
            "eigenvalue; expected at least one.",
            "not_refuted",
        )


def gram(case: Case, points: np.ndarray) -> np.ndarray:
    return (np.outer(points, points) + case.offset) ** case.degree


def is_positive_semidefinite(matrix: np.ndarray) -> bool:
    """Exact for a symmetric matrix of Fractions: elimination keeps the eigenvalues' signs."""
    while matrix.any():
        pivot = matrix.diagonal().argmax()
        if matrix.diagonal().min() < 0 or matrix[pivot, pivot] == 0:
            return False
        matrix = matrix - np.outer(matrix[pivot], matrix[pivot] / matrix[pivot, pivot])
    return True
