"""The rubric for svm.py (hw2 5.2). Every number is recomputed from the solution returned."""

from collections.abc import Iterator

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
    distance_from_margin,
    evaluate,
    require_attempt,
    require_between,
    require_box_and_balance,
    require_no_ridge,
    source_of_margin,
)

OBJECTIVE = Tolerance("objective, relative", 5e-3)
REPORTED = Tolerance("reported objective against the recomputed one, relative", 5e-3)
BETA = Tolerance("beta, relative in norm", 2e-2)
BETA0 = Tolerance("beta0, in margins", 1e-2)
SLACKNESS = Tolerance("alpha off the bound that its margin implies, over C", 5e-2)
RATE = Tolerance("error rate, in points", 0.3)
ALIKE = Tolerance("likeness to a known mistake", 1e-2)

SUPPORT_CUT_OFF = 1e-3  # of the largest alpha; the expected interval allows for the choice

MISTAKES: dict[str, str | Mistake] = {
    "dense_primal": Mistake(
        "The primal has a variable for each word, so dense matrices take gigabytes. Build H and A "
        "as sparse matrices (scipy.sparse).",
        r"^svm_primal: MemoryError: .*shape \(\d{4,}, \d{4,}\)",
    ),
    "unbounded_primal": Mistake(
        "Your solver reports that the primal is unbounded. Check the bound on the slack "
        "variables, and the signs in the objective and the constraints.",
        "^svm_primal: .*unbounded",
    ),
    "bound_missing": Mistake(
        "Your dual is unbounded, or its solution is that of a hard margin. Check both bounds on "
        "alpha, and the sign of your objective.",
        "^svm_dual: .*unbounded",
    ),
    "shape_mismatch": Mistake(
        "Two arrays do not fit. Look for (n, 1) against (n,), and for `*` where `@` is meant; on "
        "a sparse array, `*` multiplies entry by entry.",
        "broadcast|[Ii]nconsistent shapes|dimension mismatch|not aligned|mismatch in its core",
    ),
    "bias_regularised": "Your solution is that of an objective which penalises beta0 along with "
    "beta. Only beta belongs there.",
    "bias_left_out": "Your beta0 is 0. Check that it is not left out, and that no bound keeps it "
    "from being negative.",
    "bias_sign": "Your beta0 has the wrong sign. The classifier is x.beta + beta0.",
    "weights_bounded": "Your solution is the best one with no negative entry. Only the slacks are "
    "bounded.",
    "c_ignored": "Your solution is the one for C = 1, though another C is given.",
    "c_fixed": "Your solution is the one for a round value of C, and not for the C that is given. "
    "Check that nothing fixes or overwrites it.",
    "c_over_n": "Your solution is the one for C / n in place of C. The slacks are summed, not "
    "averaged.",
    "c_inverted": "Your solution is the one for 1 / C in place of C.",
    "factor_of_two": "Your solution is the one for C / 2 or 2 C, which a stray factor of 2 in H "
    "also gives. Check what your solver does with H.",
    "squared_slack": "Your solution is the one that penalises the squares of the slacks. The "
    "handout sums the slacks themselves.",
    "objective_without_slack": "Your objective leaves out the slack term.",
    "objective_without_c": "Your objective sums the slacks without the factor C.",
    "objective_term_doubled": "The objective that you report counts one of its terms twice. Check "
    "the constant factors.",
    "objective_term_missing": "The dual objective that you report is only a part of the whole.",
    "no_equality_constraint": "Your alphas solve the dual without the constraint that comes from "
    "beta0.",
    "signs_in_h": "Your alphas are those of an H in which some entries have the wrong sign. "
    "Compare it with the dual that you derived in 5.1.",
    "alphas_vanish": "Your alphas are all 0, or nearly. Check their upper bound, and the sign of "
    "your objective: quadprog minimises.",
    "large_ridge": "Your alphas are those of an H with a sizeable constant added to its diagonal. "
    "No ridge is needed, and 1e-6 or less does no harm.",
    "alpha_scale": "Your alphas are in another scale. Each lies between 0 and C.",
    "signed_alpha": "You return alpha times the label. Return alpha itself.",
    "beta_without_labels": "Your beta adds up the support vectors without their labels.",
    "beta_from_free_only": "Your beta leaves out the support vectors at C. They all count.",
    "bias_from_all_support": "Your beta0 is the average over all support vectors, including those "
    "at C. Equation 9 holds only for 0 < alpha < C.",
    "bias_from_bound_vector": "Your beta0 is what equation 9 gives for a support vector at C, "
    "which is not on the margin. It holds only for 0 < alpha < C.",
    "bias_counts_rows_at_bounds": "Your beta0 counts rows whose alpha is at 0 or C, or very near. "
    "Equation 9 holds only for 0 < alpha < C. Select those rows, with a tolerance well above your "
    "solver's accuracy.",
    "bias_without_label": "Your beta0 is what equation 9 gives with a label left out. It has both "
    "y_i and y_j.",
    "bias_from_extremes": "Your beta0 is halfway between the classes' extreme points, which holds "
    "only for a hard margin.",
    "accuracy": "Your value equals the fraction that is right. Return the fraction that is wrong.",
    "rate_not_a_fraction": "Your value equals the count or the percentage of errors. Return a "
    "fraction from 0 to 1.",
    "bias_unused": "Your result is what comes out when beta0 is left out of f(x), or subtracted.",
    "column_against_row": "Your value is what comparing every prediction with every label gives. "
    "Look for an (n, 1) array against an (n,) one.",
    "margin_as_error": "Your result is what comes out when points inside the margin count as "
    "misclassified, though they are on the right side.",
    "indices_from_one": "Your indices count from 1. They should count from 0.",
    "margin_without_labels": "Your rows are those where f(x) itself, without the label, is under "
    "the cut-off.",
    "no_margin_tolerance": "You count points on the margin as within it. The cut-off is 1 - 1e-4.",
    "geometric_margin": "Your rows are those where y f(x) over the length of beta is under the "
    "cut-off. The margin here is y f(x), unscaled.",
}
rubric = Rubric("Soft-margin SVM (hw2 5.2)", MISTAKES)


@rubric.check(points=4)
def primal_objective(case: Case, primal: Answer) -> None:
    """The primal solution is optimal

    Compare your H, f and constraints with equations 6 to 8, one variable at a time.
    """
    beta, beta0 = read_classifier(case, primal)
    value = best_primal_value(case, beta, beta0)
    like = primal_slips(case, primal)
    if not OBJECTIVE.allows(value / case.optimum - 1):
        raise Failure(
            f"Your beta has objective {value:.6g}; the optimum is {case.optimum:.6g}.", like
        )
    if not BETA.allows(error := beta_distance(beta, case.beta)):
        raise Failure(f"Your beta is {error:.1%} away from the optimal one.", like)


@rubric.check(points=2)
def primal_feasible(case: Case, primal: Answer) -> None:
    """The primal objective that you report is that of a feasible point

    It should be equation 6 at your beta and beta0, with the slacks that the constraints demand.
    """
    beta, beta0 = read_classifier(case, primal)
    reported = primal["objective"].number()
    norm, slack = primal_terms(case, beta, beta0)
    require_varied(case, beta)
    if not REPORTED.allows(reported / (norm + slack) - 1):
        slips = {
            "objective_without_slack": norm,
            "objective_without_c": norm + slack / case.C,
            "objective_term_doubled": 2 * norm + slack,
        }
        raise Failure(
            f"You report {reported:.6g}, but your beta and beta0 give {norm + slack:.6g}.",
            primal_slips(case, primal) or REPORTED.matches(reported, slips),
        )


@rubric.check(points=1)
def primal_beta0(case: Case, primal: Answer) -> None:
    """The primal beta0 is right

    Check which variable you read it from, and that nothing bounds or penalises it.
    """
    beta0 = primal["beta0"].number()
    if not BETA0.allows(beta0 - case.beta0):
        raise Mismatch("beta0", beta0, case.beta0, like=primal_slips(case, primal))


@rubric.check(points=2)
def dual_feasible(case: Case, dual: Answer) -> None:
    """alpha meets the dual's constraints

    Each constraint of the dual comes from one group of primal variables.
    """
    alpha = read_alpha(case, dual)
    like = dual_slips(case, alpha)
    require_box_and_balance(alpha, case.y, case.C, "C", like)
    require_attempt(case, alpha, like)


@rubric.check(points=4)
def dual_objective(case: Case, dual: Answer) -> None:
    """The dual solution is optimal

    Compare your H and f with the dual that you derived in 5.1.
    """
    alpha = read_alpha(case, dual)
    require_no_ridge(margins(case, case.alpha_to_beta @ alpha, 0), alpha, case.y, case.C)
    value = evaluate(case.dual_objective, alpha)
    like = dual_slips(case, alpha)
    if not OBJECTIVE.allows(value / case.optimum - 1):
        raise Failure(
            f"Your alpha has objective {value:.6g}; the optimum is {case.optimum:.6g}.", like
        )
    if not BETA.allows(error := beta_distance(case.alpha_to_beta @ alpha, case.beta)):
        raise Failure(
            f"The beta that your alpha implies is {error:.1%} from the optimal one.", like
        )


@rubric.check(points=1)
def dual_reported(case: Case, dual: Answer) -> None:
    """The dual objective that you report is that of your alpha

    Either sign is fine.
    """
    alpha = read_alpha(case, dual)
    reported = abs(dual["objective"].number())
    value = abs(evaluate(case.dual_objective, alpha))
    if not REPORTED.allows(reported / value - 1):
        slips = {
            name: abs(evaluate(case.dual_objective | {"weights": weights}, alpha))
            for name, weights in case.dual_objective_slips.items()
        }
        raise Failure(
            f"You report {reported:.6g}, but your alpha gives {value:.6g}.",
            dual_slips(case, alpha) or REPORTED.matches(reported, slips),
        )


@rubric.check(points=1.5)
def dual_beta(case: Case, dual: Answer) -> None:
    """The dual beta follows from your alpha

    Use the expression for the weight vector that you derived in 5.1.
    """
    alpha = read_alpha(case, dual)
    beta = read_beta(case, dual)
    if not BETA.allows(error := beta_distance(beta, case.alpha_to_beta @ alpha)):
        raise Failure(
            f"Your beta is {error:.1%} away from the one that your alpha implies.",
            dual_slips(case, alpha) or ALIKE.matches(beta, case.beta_slips),
        )


@rubric.check(points=2.5)
def dual_beta0(case: Case, dual: Answer) -> None:
    """The dual beta0 puts the free support vectors on the margin

    Equation 9 holds only for a support vector with 0 < alpha < C, by more than rounding.
    """
    alpha = read_alpha(case, dual)
    beta0 = dual["beta0"].number()
    all_points = [np.ones(len(alpha), bool)]
    # Judged by the student's own alpha, or own beta, so that a mistake there is not charged twice.
    by_alpha = margin_offsets(case, case.alpha_to_beta @ alpha, beta0)
    beta = read_beta(case, dual)
    by_beta = by_alpha if is_constant(beta) else margin_offsets(case, beta, beta0)
    error = min(
        abs(beta0 - case.beta0),
        distance_from_margin(case, by_alpha, alpha, case.C, all_points),
        distance_from_margin(case, by_beta, alpha, case.C, all_points),
    )
    if not BETA0.allows(error):
        like = (
            dual_slips(case, alpha)
            or row_slips(case, alpha, by_beta)
            or row_slips(case, alpha, by_alpha)
            or ALIKE.matches(beta0, case.beta0_slips, scale=0.5)
        )
        raise Mismatch("beta0", beta0, case.beta0, like)


@rubric.check(points=0.75)
def duality_gap(case: Case, primal: Answer, dual: Answer) -> None:
    """The primal and the dual objective meet

    They do when both solutions are optimal, so mend those first.
    """
    beta, beta0 = read_classifier(case, primal)
    upper = best_primal_value(case, beta, beta0)
    lower = evaluate(case.dual_objective, read_alpha(case, dual))
    if not OBJECTIVE.allows((upper - lower) / case.optimum / 2):
        raise Failure(f"Your primal gives {upper:.6g} and your dual {lower:.6g}; expected no gap.")


@rubric.check(points=0.75)
def betas_agree(case: Case, primal: Answer, dual: Answer) -> None:
    """The primal and the dual give the same beta

    Their scatter plot should be the diagonal, with a correlation of 1.
    """
    from_primal = read_beta(case, primal)
    from_dual = read_beta(case, dual)
    require_varied(case, from_primal)
    error = beta_distance(from_primal, from_dual)
    if not BETA.allows(error / 2):  # each of the two may be off by the limit
        raise Failure(
            f"Your two betas differ by {error:.1%}, with a correlation of "
            f"{correlation(from_primal, from_dual):.4f}; expected them to be equal."
        )


@rubric.check(points=0.5)
def support_vectors(case: Case, dual: Answer) -> None:
    """The number of support vectors is right

    Only points on or inside the margin have alpha above 0.
    """
    alpha = read_alpha(case, dual)
    count = int(np.sum(alpha > SUPPORT_CUT_OFF * alpha.max()))
    require_between(count, case.support_interval, "support vectors", dual_slips(case, alpha))


@rubric.check(points=1)
def dual_variables(case: Case, dual: Answer) -> None:
    """Points within the margin have alpha = C, and points beyond it 0

    This is complementary slackness, and holds at the optimum.
    """
    alpha = read_alpha(case, dual)
    implied = np.where(case.surely_inside, case.C, 0)
    is_judged = case.surely_inside | case.surely_outside
    errors = np.where(is_judged, alpha - implied, 0) / case.C
    worst = int(np.abs(errors).argmax())
    if not SLACKNESS.allows(errors[worst]):
        raise Failure(
            f"Point {worst} has y f(x) = {margins(case, case.beta, case.beta0)[worst]:.3f} at the "
            f"optimum, and your alpha for it is {alpha[worst]:.4g}; expected {implied[worst]:g}.",
            dual_slips(case, alpha),
        )


@rubric.check(points=1)
def training_error(case: Case, training_rate: Answer) -> None:
    """error_rate is right on the training data

    It is given the course's beta and beta0, so this does not depend on your solvers.
    """
    require_rate(training_rate.number(), **case.training)


@rubric.check(points=1)
def test_error(case: Case, test_rate: Answer) -> None:
    """error_rate is right on test data

    It is given the course's beta and beta0, so this does not depend on your solvers.
    """
    require_rate(test_rate.number(), **case.test)


@rubric.check(points=1)
def misclassified(case: Case, points: Answer) -> None:
    """margin_points finds the misclassified points

    They are those on the wrong side of the boundary.
    """
    require_rows(points["misclassified"].indices(), "misclassified", **case.misclassified)


@rubric.check(points=1)
def within_margin(case: Case, points: Answer) -> None:
    """margin_points finds the points within the margin

    They are those with y f(x) < 1 - 1e-4.
    """
    require_rows(points["within_margin"].indices(), "within the margin", **case.within_margin)


def published(case: Case) -> bool:
    return case.published


@rubric.figures(when=published)
def primal_figures(case: Case, primal: Answer) -> Iterator[Figure]:
    yield Figure("primal objective", f"{primal['objective'].number():.4f}", f"{case.optimum:.4f}")
    yield Figure("primal beta0", f"{primal['beta0'].number():.4f}", f"{case.beta0:.4f}")


@rubric.figures(when=published)
def dual_figures(case: Case, dual: Answer) -> Iterator[Figure]:
    yield Figure("dual objective", f"{abs(dual['objective'].number()):.4f}", f"{case.optimum:.4f}")
    beta, beta0 = read_classifier(case, dual)
    yield Figure("dual beta0", f"{beta0:.4f}", f"{case.beta0:.4f}")
    inside = margins(case, case.beta, case.beta0) < 1 - 1e-4

    def describe(alpha: np.ndarray, beta: np.ndarray, beta0: float) -> dict[str, str]:
        training = margins(case, beta, beta0)
        test = case.y_test * (case.X_test @ beta + beta0)
        duals = [f"{pick(alpha[inside]):.3f}" for pick in (np.min, np.max) if inside.any()]
        return {
            "support vectors (alpha > 1e-5)": str(np.sum(alpha > 1e-5)),
            "training errors": f"{np.sum(training < 0)} of {len(training)}",
            "test errors": f"{np.sum(test < 0)} of {len(test)}",
            "points within the margin": str(np.sum(training < 1 - 1e-3)),
            "alpha of those points": " to ".join(dict.fromkeys(duals)),
        }

    expected = describe(case.alpha, case.beta, case.beta0)
    for label, yours in describe(dual["alpha"].vector(len(case.y)), beta, beta0).items():
        yield Figure(label, yours, expected[label])


@rubric.figures(when=published)
def agreement_figures(case: Case, primal: Answer, dual: Answer) -> Iterator[Figure]:
    yours = correlation(read_beta(case, primal), read_beta(case, dual))
    yield Figure("correlation of the two betas", f"{yours:.6f}", "1.000000")


def read_beta(case: Case, answer: Answer) -> np.ndarray:
    return answer["beta"].vector(len(case.beta))


def read_classifier(case: Case, answer: Answer) -> tuple[np.ndarray, float]:
    return read_beta(case, answer), answer["beta0"].number()


def read_alpha(case: Case, dual: Answer) -> np.ndarray:
    alpha = dual["alpha"].vector(len(case.y))
    if np.abs(alpha).max() < 1e-3 * case.alpha.max():  # feasible, but not an attempt at a solution
        message = (
            f"Your alphas are all under {np.abs(alpha).max():.1g}; expected up to "
            f"{case.alpha.max():.4g}."
        )
        raise Failure(message, dual_slips(case, alpha) or "alphas_vanish")
    return alpha


def is_constant(beta: np.ndarray) -> bool:
    return bool(np.all(beta == beta[0]))


def require_varied(case: Case, beta: np.ndarray) -> None:
    """Refuses a constant, for checks that it could pass with nothing solved."""
    if is_constant(beta) and beta_distance(beta, case.beta) > BETA.limit:
        raise Failure(f"Every entry of your beta is {beta[0]:.4g}, so it is no solution to check.")


def margins(case: Case, beta: np.ndarray, beta0: float) -> np.ndarray:
    return case.signed_rows @ beta + case.y * beta0


def margin_offsets(case: Case, beta: np.ndarray, beta0: float) -> np.ndarray:
    """f(x) - y, which is 0 for a point on the margin."""
    return case.y * (margins(case, beta, beta0) - 1)


def primal_terms(case: Case, beta: np.ndarray, beta0: float) -> tuple[float, float]:
    """The two terms of equation 6: that of beta's norm, and that of the slacks."""
    slacks = np.maximum(0, 1 - margins(case, beta, beta0))
    return beta @ beta / 2, case.C * slacks.sum()


def best_primal_value(case: Case, beta: np.ndarray, beta0: float) -> float:
    """With the right bias if that is better, since a wrong one is charged on its own."""
    return min(sum(primal_terms(case, beta, bias)) for bias in (beta0, case.beta0))


def beta_distance(beta: np.ndarray, expected: np.ndarray) -> float:
    return float(np.linalg.norm(beta - expected) / np.linalg.norm(expected))


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1])


def primal_slips(case: Case, primal: Answer) -> list[str]:
    beta, beta0 = read_classifier(case, primal)
    # A small beta is compared on its own too, since beside beta0 any small beta would match.
    alike = {
        name: slip
        for name, slip in case.primal_slips.items()
        if distance(beta, slip[:-1]) <= ALIKE.limit
    }
    return ALIKE.matches(np.append(beta, beta0), alike)


def dual_slips(case: Case, alpha: np.ndarray) -> list[str]:
    is_right = distance(alpha, case.alpha) < ALIKE.limit
    return [] if is_right else ALIKE.matches(alpha, case.alpha_slips)


def row_slips(case: Case, alpha: np.ndarray, offsets: np.ndarray) -> list[str]:
    names = {
        "all support": "bias_from_all_support",
        "one at upper": "bias_from_bound_vector",
        "some at bounds": "bias_counts_rows_at_bounds",
    }
    source = source_of_margin(offsets, alpha, case.C, [np.ones(len(alpha), bool)])
    return [names[source]] if source else []


def require_rate(rate: float, errors: int, rows: int, slips: dict[str, float]) -> None:
    if not RATE.allows(rate * rows - errors):
        like = [name for name, slip in slips.items() if distance(rate, slip) < 1e-6]
        expected = f"{errors / rows:.6g}, which is {errors} of {rows}"
        raise Failure(f"You return {rate:.6g}; expected {expected}.", like)


def require_rows(
    given: np.ndarray, what: str, must: np.ndarray, may: np.ndarray, slips: dict[str, np.ndarray]
) -> None:
    """The rows `given` include all that `must` be there, and none but those that `may`."""
    missing = np.setdiff1d(must, given)
    extra = np.setdiff1d(given, may)
    if missing.size or extra.size:
        example = f"{missing[0]} is missing" if missing.size else f"{extra[0]} does not belong"
        optional = set(may) - set(must)
        like = [
            name for name, rows in slips.items() if set(rows) - optional == set(given) - optional
        ]
        raise Failure(
            f"You list {len(given)} points as {what}; expected {len(may)}. Row {example}.", like
        )
