"""The rubric for logistic.py (hw2 4.1 and 4.2).

The expected gradients are finite differences of the log-likelihood. A fit is judged by how far its
log-likelihood falls short of the maximum, which is estimated from the curvature stored there.
"""

from collections.abc import Callable, Iterator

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

VALUE = Tolerance("log-likelihood and gradient, relative", 1e-4)
SHORTFALL = Tolerance("estimated shortfall in log-likelihood", 0.3)
ALIKE = Tolerance("likeness to a known mistake", 1e-6)

REQUIRED = 0.2  # the true shortfall that the statement allows; SHORTFALL adds the estimate's error

# A slip shows in every check that its function feeds, so each of them charges only a part.
SLIP_CREDIT = 0.75
UNFINISHED = {"log_missing", "normaliser_left_out", "cumulative"}  # these are more than slips

MISTAKES: dict[str, str | Mistake] = {
    "shape_mismatch": Mistake(
        "Two arrays do not fit. Look for a missing intercept, for (n, 1) against (n,), and for "
        "`*` where `@` is meant.",
        "broadcast|not aligned|mismatch in its core",
    ),
    "unstable": Mistake(
        "Your code goes wrong on large logits, where exp overflows and probabilities round to 0. "
        "Work with logarithms throughout, as the statement suggests; clipping or adding a small "
        "number changes the value.",
        "(likelihood|gradient): .*math range error",
    ),
    "negated": "Your sign is that of a loss. The log-likelihood is to be maximised.",
    "averaged": "Your result is the mean over the rows. The log-likelihood is their sum.",
    "log_base": "Your result is that of a logarithm to base 2 or 10. Use the natural one.",
    "log_missing": "You combine the probabilities without taking their logarithm.",
    "labels_from_one": "Your result is right for labels that start at 1. Here they start at 0.",
    "intercept_last": "Your result has the intercepts in the last column of W. They belong in the "
    "first.",
    "intercept_left_out": "Your result has nothing for the intercepts, the first column of W.",
    "softmax_axis": "Your probabilities sum to 1 over the rows of X, not over the classes.",
    "normaliser_left_out": "You leave out the denominator of the probabilities.",
    "own_class_only": "You let a row move only the weights of its own class. Its probability "
    "depends on those of every class.",
    "transposed": "Your matrix has a column for each class. W has a row for each.",
    "score_sign": "Your result is right for a model that adds w . x to the thresholds. This one "
    "subtracts it.",
    "cumulative": "You use p(label <= y) as the probability of the label y.",
    "w_gradient_sign": "Your gradient with respect to w has the wrong sign. Look at how w enters.",
    "alpha_gradient_sign": "Your gradient with respect to alpha has the wrong sign.",
    "one_sided_threshold": "Each threshold borders two classes, and your gradient counts the rows "
    "of only one.",
    "lower_threshold_sign": "The rows of the class above a threshold pull it the wrong way.",
    "thresholds_unordered": "Your thresholds are right, but you return them out of order.",
}
rubric = Rubric("Logistic regression (hw2 4.1 and 4.2)", MISTAKES)

Reader = Callable[[Case, Answer], np.ndarray]


def multinomial(case: Case) -> bool:
    return not case.ordinal


def ordinal(case: Case) -> bool:
    return bool(case.ordinal)


@rubric.check(points=2, when=multinomial)
def multinomial_likelihood(case: Case, likelihood: Answer, likelihood_from_one: Answer) -> None:
    """4.1: the log-likelihood

    Add up the logarithm of the probability that the model gives to each row's own label.
    """
    require_value(case, "likelihood", read_number, likelihood, likelihood_from_one)


@rubric.check(points=2, when=multinomial)
def multinomial_gradient(case: Case, gradient: Answer, gradient_from_one: Answer) -> None:
    """4.1: the gradient agrees with finite differences

    Move one entry of W a little, and compare the change in your log-likelihood.
    """
    require_value(case, "gradient", read_matrix, gradient, gradient_from_one)
    require_upright(case, gradient)


@rubric.check(points=0.5, when=multinomial)
def multinomial_large_likelihood(
    case: Case, likelihood: Answer, large_likelihood: Answer, large_likelihood_from_one: Answer
) -> None:
    """4.1: the log-likelihood with large logits

    Get it right with small logits first.
    """
    require_stable(
        case, "likelihood", read_number, likelihood, large_likelihood, large_likelihood_from_one
    )


@rubric.check(points=0.5, when=multinomial)
def multinomial_large_gradient(
    case: Case, gradient: Answer, large_gradient: Answer, large_gradient_from_one: Answer
) -> None:
    """4.1: the gradient with large logits

    Get it right with small logits first.
    """
    require_stable(case, "gradient", read_matrix, gradient, large_gradient, large_gradient_from_one)
    require_upright(case, large_gradient)


@rubric.check(points=3, when=multinomial)
def multinomial_fit(case: Case, fitted: Answer) -> None:
    """4.1: gradient ascent reaches the maximum likelihood

    Print your log-likelihood at each step. If it ever falls, check the gradient, the direction and
    the size of the step. If it is still rising at the end, take more steps.
    """
    W = read_fit(case, fitted).reshape(case.C, -1)
    repairs = {"intercept_last": np.roll(W, 1, axis=1), "labels_from_one": np.roll(W, 1, axis=0)}
    like = ["intercept_left_out"] if W.any() and not W[:, 0].any() else []
    require_maximum(case, W, repairs, like)
    require_upright(case, fitted)


@rubric.check(points=2, when=ordinal)
def ordinal_likelihood(case: Case, likelihood: Answer, likelihood_from_one: Answer) -> None:
    """4.2: the log-likelihood

    The model gives p(label <= c). Check what you make of it for the first and the last class.
    """
    require_value(case, "likelihood", read_number, likelihood, likelihood_from_one)


@rubric.check(points=2, when=ordinal)
def ordinal_gradient(case: Case, gradient: Answer, gradient_from_one: Answer) -> None:
    """4.2: the gradient agrees with finite differences

    Move one entry of w or alpha a little, and compare the change in your log-likelihood.
    """
    require_value(case, "gradient", read_pair, gradient, gradient_from_one)


@rubric.check(points=0.5, when=ordinal)
def ordinal_large_likelihood(
    case: Case, likelihood: Answer, large_likelihood: Answer, large_likelihood_from_one: Answer
) -> None:
    """4.2: the log-likelihood with large logits

    Get it right with small logits first.
    """
    require_stable(
        case, "likelihood", read_number, likelihood, large_likelihood, large_likelihood_from_one
    )


@rubric.check(points=0.5, when=ordinal)
def ordinal_large_gradient(
    case: Case, gradient: Answer, large_gradient: Answer, large_gradient_from_one: Answer
) -> None:
    """4.2: the gradient with large logits

    Get it right with small logits first.
    """
    require_stable(case, "gradient", read_pair, gradient, large_gradient, large_gradient_from_one)


@rubric.check(points=3, when=ordinal)
def ordinal_fit(case: Case, fitted: Answer) -> None:
    """4.2: gradient ascent reaches the maximum likelihood, with ordered thresholds

    Start the thresholds in order and well apart, and print your log-likelihood at each step. If it
    ever falls, check the gradient, the direction and the size of the step. If it is still rising at
    the end, take more steps.
    """
    w, alpha = np.split(read_fit(case, fitted), [case.d])
    if (np.diff(alpha) <= 0).any():
        listed = ", ".join(f"{threshold:.4g}" for threshold in alpha)
        is_reordered = shortfall(case, np.r_[w, np.sort(alpha)]) <= SHORTFALL.limit
        raise Failure(
            f"Your thresholds are {listed}; expected them to increase.",
            ["thresholds_unordered"] if is_reordered else [],
            SLIP_CREDIT if is_reordered else 0,
        )
    require_maximum(case, np.r_[w, alpha], {"score_sign": np.r_[-w, alpha]}, [])


@rubric.figures()
def reached(case: Case, fitted: Answer) -> Iterator[Figure]:
    if (gap := shortfall(case, read_fit(case, fitted))) < 1:  # further off, the estimate is rough
        yield Figure("log-likelihood reached", f"{case.maximum - gap:.2f}", f"{case.maximum:.2f}")


def read_number(case: Case, answer: Answer) -> np.ndarray:
    return answer.vector(1, finite=False)


def read_matrix(case: Case, answer: Answer) -> np.ndarray:
    if is_transposed(case, answer):
        return answer.matrix(case.d + 1, case.C, finite=False).T.ravel()
    return answer.matrix(case.C, case.d + 1, finite=False).ravel()


def is_transposed(case: Case, answer: Answer) -> bool:
    return answer.is_matrix(case.C) and len(answer.items()) == case.d + 1


def read_pair(case: Case, answer: Answer) -> np.ndarray:
    w, alpha = answer.items(2)
    return np.r_[w.vector(case.d, finite=False), alpha.vector(case.C - 1, finite=False)]


def read_fit(case: Case, fitted: Answer) -> np.ndarray:
    weights = read_pair(case, fitted) if case.ordinal else read_matrix(case, fitted)
    if not np.isfinite(weights).all():
        raise Failure("Your weights hold NaN or infinity; expected finite numbers.")
    return weights


def require_upright(case: Case, answer: Answer) -> None:
    """It comes last in a check, since its credit is for entries that are right."""
    if is_transposed(case, answer):
        shapes = f"{case.d + 1} x {case.C}", f"{case.C} x {case.d + 1}"
        raise Mismatch("matrix", *shapes, "transposed", SLIP_CREDIT)


def require_value(case: Case, name: str, read: Reader, answer: Answer, from_one: Answer) -> None:
    """`from_one` is the same function's answer for labels that start at 1."""
    value, expected = read(case, answer), case.expected[name]
    if not VALUE.allows(distance(value, expected)):
        like = ALIKE.matches(value, case.slips[name])
        if is_right(case, name, read, from_one):
            like = ["labels_from_one"]
        raise worst_mismatch(case, value, expected, like, credit_for(like))


def require_stable(
    case: Case, name: str, read: Reader, small: Answer, large: Answer, from_one: Answer
) -> None:
    """The two calls differ only in the size of the weights, so the first tells what is to blame."""
    large_name = f"large_{name}"
    value, expected = read(case, large), case.expected[large_name]
    if VALUE.allows(distance(value, expected)):
        return
    if is_right(case, name, read, small):
        raise worst_mismatch(case, value, expected, ["unstable"], 0)
    if is_right(case, large_name, read, from_one):
        raise worst_mismatch(case, value, expected, ["labels_from_one"], SLIP_CREDIT)
    like = ALIKE.matches(read(case, small), case.slips[name])
    stable = [slip for slip in VALUE.matches(value, case.slips[large_name]) if slip in like]
    raise worst_mismatch(case, value, expected, like, credit_for(stable))


def is_right(case: Case, name: str, read: Reader, answer: Answer) -> bool:
    try:
        return distance(read(case, answer), case.expected[name]) <= VALUE.limit
    except Failure:
        return False


def credit_for(slips: list[str]) -> float:
    return SLIP_CREDIT if set(slips) - UNFINISHED else 0


def worst_mismatch(
    case: Case, value: np.ndarray, expected: np.ndarray, like: list[str], credit: float
) -> Mismatch:
    worst = int(np.abs(value - expected).argmax())  # NaN counts as the largest
    what = "log-likelihood" if len(value) == 1 else f"derivative by {case.names[worst]}"
    return Mismatch(what, value[worst], expected[worst], like, credit)


def require_maximum(
    case: Case, weights: np.ndarray, repairs: dict[str, np.ndarray], like: list[str]
) -> None:
    """`repairs` holds the weights with each of some known mistakes undone."""
    if not SHORTFALL.allows(gap := shortfall(case, weights)):
        repaired = [
            name for name, new in repairs.items() if shortfall(case, new) <= SHORTFALL.limit
        ]
        amount = f"about {gap:.2g}" if gap < 2 else "more than 1"
        raise Failure(
            f"Your log-likelihood is {amount} below the maximum, {case.maximum:.2f}; expected at "
            f"most {REQUIRED} below.",
            like + repaired,
            credit_for(repaired),
        )


def shortfall(case: Case, weights: np.ndarray) -> float:
    """The drop from the maximum, to second order. It ignores moves that change no probability."""
    return float(np.sum((case.curvature_root @ (weights.ravel() - case.maximiser)) ** 2) / 2)
