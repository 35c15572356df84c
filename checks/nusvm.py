"""The rubric for nusvm.py (ps3 3.2 and 3.3).

As nu falls, so do rho and the objective, until they are under a solver's default tolerance and
right solutions disagree. Such inputs are published, but only their constraints carry points.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from autograder.kit import (
    Answer,
    Case,
    Failure,
    Figure,
    Mismatch,
    Mistake,
    Rubric,
    Tolerance,
    distance,
)
from checks.optimality import (
    CONSTRAINT,
    distance_from_margin,
    require_attempt,
    require_between,
    require_box_and_balance,
    require_no_ridge,
    tolerance_slips,
)

OBJECTIVE = Tolerance("objective, relative", 2e-2)
DISCRIMINANT = Tolerance("discriminant on the training points, over rho", 0.1)
OFFSET = Tolerance("w0 and rho, over rho", 2e-2)
ALIKE = Tolerance("likeness to a known mistake", 2e-2)

SUPPORT_CUT_OFF = 1e-2  # of 1/n; the expected interval allows for the choice

MISTAKES: dict[str, str | Mistake] = {
    "infeasible": Mistake(
        "No alpha meets your constraints. Check the bound on each alpha against the one "
        "on their sum.",
        "infeasible",
    ),
    "shape_mismatch": Mistake(
        "Two arrays do not fit. Look for (n, 1) against (n,), and for `*` where `@` is meant.",
        "broadcast|not aligned|mismatch in its core",
    ),
    "nu_constraint_reversed": "Your alphas are all 0, so nothing pushes their sum up to nu. "
    "quadprog wants A x <= b, so check that constraint's signs.",
    "nu_fixed": "Your alphas have the same sum whatever nu is. Use the argument.",
    "kernel_ignored": "You use one fixed kernel. Call the one that you are given.",
    "param_ignored": "You call the kernel with a fixed parameter. Pass on `param`.",
    "upper_bound": "Your upper bound on alpha is missing, or is not 1/n.",
    "alpha_scale": "Your alphas are in another scale, such as libsvm's. Each is at most 1/n.",
    "large_ridge": "The ridge that you add to H is large enough to change the answer. None is "
    "needed, and 1e-6 or less does no harm.",
    "signed_alpha": "You return alpha times the label. Return alpha itself.",
    "no_equality_constraint": "Your dual lacks the constraint that comes from w0.",
    "labels_left_out": "Your quadratic term does not use the labels of both points.",
    "linear_term_kept": "Your objective keeps the linear term of the C-SVM. Derive J again.",
    "offsets_from_all_support": "Your w0 and rho average over all support vectors, including "
    "those at 1/n. Only those strictly between the bounds lie on the margin.",
    "no_alpha_tolerance": "Your w0 and rho count points whose alpha is 0 but for rounding. A "
    "solver seldom returns exact bounds, so compare with a tolerance well above its accuracy.",
    "classes_pooled": "You average over the free support vectors of both classes together, which "
    "works only if each class has equally many.",
    "c_svm_bias": "Your w0 assumes a margin of 1, as in the C-SVM. Here the margin is rho.",
    "offsets_without_kernel": "You work out w0 and rho from plain inner products. Use the kernel.",
    "w0_sign": "Your w0 has the wrong sign.",
    "w0_left_out": "Your w0 is always 0.",
    "rho_sign": "Your rho has the wrong sign.",
    "half_missing": "Your value is off by a factor of 2. The two classes lie 2 rho apart.",
    "offsets_swapped": "Your w0 and rho have changed places.",
}
rubric = Rubric("The nu-SVM (ps3 3.2 and 3.3)", MISTAKES)


def stable(case: Case) -> bool:
    return bool(case.rho >= 2e-2)


def countable(case: Case) -> bool:
    """Counts are judged by an interval, which stays narrow down to a smaller rho."""
    return bool(case.rho >= 3e-3)


@rubric.check(points=2)
def constraints(case: Case, trained: Answer) -> None:
    """alpha meets the dual's constraints

    They are equation 2 and the two that follow it in the handout.
    """
    alpha = read_alpha(case, trained)
    like = alpha_slips(case, alpha)
    require_box_and_balance(alpha, case.y, 1 / len(alpha), "1/n", like)
    if not CONSTRAINT.allows(min(alpha.sum() - case.nu, 0) / max(case.nu, 0.1)):
        raise Failure(f"Your alphas sum to {alpha.sum():.4g}; expected at least {case.nu:g}.", like)
    require_attempt(case, alpha, like)


@rubric.check(points=4, when=stable)
def objective(case: Case, trained: Answer) -> None:
    """alpha is optimal

    Compare your H and f with the J that you derived in 3.1.
    """
    alpha = read_alpha(case, trained)
    require_no_ridge(margins(case, alpha), alpha, case.y, 1 / len(alpha))
    value = objective_of(case, alpha)
    like = alpha_slips(case, alpha)
    if not OBJECTIVE.allows(value / case.optimum - 1):
        raise Failure(
            f"Your alpha has objective {value:.5g}; the optimum is {case.optimum:.5g}.", like
        )
    error = np.sqrt(np.mean((case.expansion @ (alpha - case.alpha)) ** 2)) / case.rho
    if not DISCRIMINANT.allows(error):
        raise Failure(
            f"Your alpha moves the discriminant by {error:.0%} of rho from the optimum.", like
        )


@rubric.check(points=5, when=stable)
def rho(case: Case, trained: Answer) -> None:
    """rho is the margin of the free support vectors

    Use the points with 0 < alpha < 1/n, by more than rounding, in both classes.
    """
    require_offset(case, trained, "rho")


@rubric.check(points=5, when=stable)
def w0(case: Case, trained: Answer) -> None:
    """w0 centres the boundary between the free support vectors

    Use the points with 0 < alpha < 1/n, by more than rounding, in both classes.
    """
    require_offset(case, trained, "w0")


@rubric.check(points=1, when=countable)
def training_errors(case: Case, trained: Answer) -> None:
    """The number of training errors is right

    It is counted with your alpha and the right w0.
    """
    alpha = read_alpha_to_count(case, trained)
    count = errors(case.expansion, case.y, alpha, case.w0)
    require_between(count, case.training_interval, "training errors", alpha_slips(case, alpha))


@rubric.check(points=1, when=countable)
def test_error(case: Case, trained: Answer) -> None:
    """The test error is right

    It is counted with your alpha and the right w0.
    """
    alpha = read_alpha_to_count(case, trained)
    count = errors(case.test_expansion, case.y_test, alpha, case.w0)
    require_between(count, case.test_interval, "test errors", alpha_slips(case, alpha))


@rubric.check(points=1, when=countable)
def support_vectors(case: Case, trained: Answer) -> None:
    """The number of support vectors is right

    Only points on or inside the margin have alpha above 0.
    """
    alpha = read_alpha_to_count(case, trained)
    require_no_ridge(margins(case, alpha), alpha, case.y, 1 / len(alpha))
    count = int(np.sum(alpha * len(alpha) > SUPPORT_CUT_OFF))
    require_between(count, case.support_interval, "support vectors", alpha_slips(case, alpha))


@rubric.check(points=1, when=countable)
def nu_bounds(case: Case, trained: Answer) -> None:
    """nu n lies between the training errors and the support vectors

    This is the effect that nu should have, and it holds at the optimum.
    """
    alpha = read_alpha_to_count(case, trained)
    wrong = errors(case.expansion, case.y, alpha, case.w0)
    support = np.sum(alpha * len(alpha) > 1e-4)
    middle = case.nu * len(alpha)
    if not wrong - 1e-9 <= middle <= support + 1e-9:
        raise Failure(
            f"You have {wrong} training errors and {support} support vectors; expected "
            f"nu n = {middle:.4g} between them.",
            alpha_slips(case, alpha),
        )


@rubric.figures(when=lambda case: case.published)
def experiment(case: Case, trained: Answer) -> Iterator[Figure]:
    def describe(alpha: np.ndarray, w0: float, rho: float) -> dict[str, str]:
        test = errors(case.test_expansion, case.y_test, alpha, w0) / len(case.y_test)
        return {
            "objective": f"{objective_of(case, alpha):.4e}",
            "rho": f"{rho:.4e}",
            "w0": f"{w0:.4e}",
            "support vectors": str(np.sum(alpha > 1e-6)),
            "training errors": str(errors(case.expansion, case.y, alpha, w0)),
            "test error": f"{test:.3f}",
        }

    alpha = trained["alpha"].vector(len(case.y))
    expected = describe(case.alpha, case.w0, case.rho)
    for label, yours in describe(alpha, trained["w0"].number(), trained["rho"].number()).items():
        yield Figure(label, yours, expected[label])
    if not stable(case) and objective_of(case, alpha) > 1.01 * case.optimum:
        yield Figure("your solver may have stopped early; that costs no points here", "", "")


def read_alpha(case: Case, trained: Answer) -> np.ndarray:
    alpha = trained["alpha"].vector(len(case.y))
    if np.abs(alpha).sum() < 0.02 * case.nu:
        message = f"Your alphas sum to {alpha.sum():.2g}; expected at least {case.nu:g}."
        raise Failure(message, "nu_constraint_reversed")
    return alpha


def read_alpha_to_count(case: Case, trained: Answer) -> np.ndarray:
    """Any positive alphas would classify fairly well, and meet the nu bounds."""
    alpha = read_alpha(case, trained)
    require_attempt(case, alpha, alpha_slips(case, alpha))
    return alpha


def margins(case: Case, alpha: np.ndarray) -> np.ndarray:
    """But for w0."""
    return case.y * (case.expansion @ alpha)


def objective_of(case: Case, alpha: np.ndarray) -> float:
    return float(alpha @ margins(case, alpha) / 2)


def errors(expansion: np.ndarray, y: np.ndarray, alpha: np.ndarray, w0: float) -> int:
    return int(np.sum(y * (w0 + expansion @ alpha) <= 0))


def alpha_slips(case: Case, alpha: np.ndarray) -> list[str]:
    is_right = distance(alpha, case.alpha) < ALIKE.limit
    return [] if is_right else ALIKE.matches(alpha, case.alpha_slips)


def require_offset(case: Case, trained: Answer, name: str) -> None:
    """Right if it is the optimal one, or if with the other it fits the student's own alpha."""
    alpha = read_alpha(case, trained)
    upper = 1 / len(alpha)
    value = trained[name].number()
    error = abs(value - case.known[name]) / case.rho
    inexact: list[str] = []
    with suppress(Failure):  # if the other cannot be read, its own check says so
        w0, rho = trained["w0"].number(), trained["rho"].number()
        offsets = (case.y * (w0 + case.expansion @ alpha) - rho) / case.rho
        classes = [case.y == label for label in (-1, 1)]
        error = min(error, distance_from_margin(case, offsets, alpha, upper, classes))
        if error > OFFSET.limit:
            inexact = tolerance_slips(offsets, alpha, upper, classes)
    if not OFFSET.allows(error):
        like = (
            alpha_slips(case, alpha)
            or ALIKE.matches(value, case.offset_slips[name], case.rho)
            or inexact
        )
        raise Mismatch(name, value, case.known[name], like, digits=5)
