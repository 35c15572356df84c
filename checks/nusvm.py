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
    evaluate,
    require_attempt,
    require_between,
    require_box_and_balance,
    require_no_ridge,
    source_of_margin,
)

OBJECTIVE = Tolerance("objective, relative", 2e-2)
DISCRIMINANT = Tolerance("discriminant on the training points, over rho", 0.1)
OFFSET = Tolerance("w0 and rho, over rho", 2e-2)
ALIKE = Tolerance("likeness to a known mistake", 2e-2)

SUPPORT_CUT_OFF = 1e-2  # of 1/n; the expected interval allows for the choice

MISTAKES: dict[str, str | Mistake] = {
    "infeasible": Mistake(
        "Your solver reports that no alpha meets your constraints. Check their signs, and the "
        "bound on each alpha against the one on their sum.",
        "infeasible",
    ),
    "shape_mismatch": Mistake(
        "Two arrays do not fit. Look for (n, 1) against (n,), and for `*` where `@` is meant.",
        "broadcast|not aligned|mismatch in its core",
    ),
    "alphas_vanish": "Your alphas are all 0, or nearly. Check that a constraint keeps their sum "
    "up, and its signs: quadprog wants A x <= b.",
    "nu_fixed": "Your alphas are those for nu = 0.5, though another nu is given.",
    "kernel_ignored": "Your alphas are those of another kernel. Call the one that you are given.",
    "param_ignored": "Your alphas are those for a kernel parameter of 1 or 2, though another is "
    "given. Pass on `param`.",
    "upper_bound": "Your alphas are those for another upper bound than 1/n, or for none.",
    "alpha_scale": "Your alphas are in another scale, such as libsvm's. Each is at most 1/n.",
    "large_ridge": "Your alphas are those of an H with a sizeable constant added to its diagonal. "
    "No ridge is needed, and 1e-6 or less does no harm.",
    "signed_alpha": "You return alpha times the label. Return alpha itself.",
    "no_equality_constraint": "Your alphas solve the dual without the constraint that comes from "
    "w0.",
    "signs_in_h": "Your alphas are those of an H in which some entries have the wrong sign. "
    "Compare it with the J that you derived in 3.1.",
    "other_objective": "Your alphas are optimal for another SVM's objective. Compare your H and f "
    "with the J that you derived in 3.1.",
    "offsets_from_all_support": "Your value is what averaging over all support vectors gives, "
    "including those at 1/n. Only those strictly between the bounds lie on the margin.",
    "offsets_count_rows_at_bounds": "Your value counts points whose alpha is at 0 or 1/n, or very "
    "near. Select those strictly between the bounds, with a tolerance well above your solver's "
    "accuracy.",
    "classes_pooled": "Your value is what averaging over the free support vectors of both classes "
    "together gives. That works only if each class has equally many.",
    "c_svm_bias": "Your value is what a margin of 1 gives, as in the C-SVM. Here the margin is "
    "rho.",
    "offsets_without_kernel": "Your value is what plain inner products give. Use the kernel.",
    "w0_sign": "Your w0 has the wrong sign.",
    "w0_left_out": "Your w0 is 0, or nearly. Work it out from the free support vectors.",
    "rho_sign": "Your rho has the wrong sign.",
    "half_missing": "Your value is off by a factor of 2. The two classes lie 2 rho apart.",
    "offsets_swapped": "Your w0 has the value that rho should have, or the other way round.",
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
    value = evaluate(case.objective, alpha)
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
            "objective": f"{evaluate(case.objective, alpha):.4e}",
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
    if not stable(case) and evaluate(case.objective, alpha) > 1.01 * case.optimum:
        yield Figure("your solver may have stopped early; that costs no points here", "", "")


def read_alpha(case: Case, trained: Answer) -> np.ndarray:
    alpha = trained["alpha"].vector(len(case.y))
    if np.abs(alpha).sum() < 0.02 * case.nu:
        message = f"Your alphas sum to {alpha.sum():.2g}; expected at least {case.nu:g}."
        raise Failure(message, "alphas_vanish")
    return alpha


def read_alpha_to_count(case: Case, trained: Answer) -> np.ndarray:
    """Any positive alphas would classify fairly well, and meet the nu bounds."""
    alpha = read_alpha(case, trained)
    require_attempt(case, alpha, alpha_slips(case, alpha))
    return alpha


def margins(case: Case, alpha: np.ndarray) -> np.ndarray:
    """But for w0."""
    return case.y * (case.expansion @ alpha)


def errors(expansion: np.ndarray, y: np.ndarray, alpha: np.ndarray, w0: float) -> int:
    return int(np.sum(y * (w0 + expansion @ alpha) <= 0))


def alpha_slips(case: Case, alpha: np.ndarray) -> list[str]:
    is_right = distance(alpha, case.alpha) < ALIKE.limit
    return [] if is_right else ALIKE.matches(alpha, case.alpha_slips)


def row_slips(alpha: np.ndarray, offsets: np.ndarray, classes: list[np.ndarray]) -> list[str]:
    source = source_of_margin(offsets, alpha, 1 / len(alpha), classes)
    if source == "all support":
        return ["offsets_from_all_support"]
    return ["offsets_count_rows_at_bounds"] if source else []


def require_offset(case: Case, trained: Answer, name: str) -> None:
    """Right if it is the optimal one, or if with the other it fits the student's own alpha."""
    alpha = read_alpha(case, trained)
    upper = 1 / len(alpha)
    value = trained[name].number()
    error = abs(value - case.known[name]) / case.rho
    from_rows: list[str] = []
    with suppress(Failure):  # if the other cannot be read, its own check says so
        w0, rho = trained["w0"].number(), trained["rho"].number()
        offsets = (case.y * (w0 + case.expansion @ alpha) - rho) / case.rho
        classes = [case.y == label for label in (-1, 1)]
        error = min(error, distance_from_margin(case, offsets, alpha, upper, classes))
        if error > OFFSET.limit:
            from_rows = row_slips(alpha, offsets, classes)
    if not OFFSET.allows(error):
        like = (
            alpha_slips(case, alpha)
            or from_rows
            or ALIKE.matches(value, case.offset_slips[name], case.rho)
        )
        raise Mismatch(name, value, case.known[name], like, digits=5)
