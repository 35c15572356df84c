"""The rubric for kernel_svm.py (ps3 2.1 and 2.2).

The best kernels are a choice, so their points and their key are on concealed cases alone.
"""

import re
from collections.abc import Iterator

import numpy as np

from autograder.kit import Answer, Case, Failure, Figure, Mismatch, Mistake, Rubric, Tolerance

TRAINING_ERROR = Tolerance("training error of logistic regression", 0.2)
SAME_WEIGHTS = Tolerance("likeness to another learner's weights", 1e-3)

OFFSET_CREDIT = 0.5  # for a fit that is right but for w0

SPELLINGS = {
    "linear": r"k?lin(ear)?",
    "quadratic": r"quad(ratic)?(polynomial)?|((second|2nd)(order|degree)|degree2)?k?poly(nomial)?"
    r"((of)?(degree|order))?2?",
    "gaussian": r"k?gauss(ian)?(rbf)?|rbf|radialbasis(function)?",
}

MISTAKES: dict[str, str | Mistake] = {
    "too_rigid": "A kernel with more freedom does better on this set. Plot yours with svm_test, "
    "and see where the errors lie.",
    "too_flexible": "A kernel with less freedom does better on this set. Compare test errors, not "
    "training errors.",
    "accuracy": "Your number is the share that is right. Return the share that is wrong.",
    "not_a_fraction": "Your number is a percentage or a count. Return a fraction from 0 to 1.",
    "training_error": "Your error is 0. Check that you measure it on the test rows, and that "
    "nothing rounds it down.",
    "sign_left_out": "You count every row as wrong. Check that you compare the labels with the "
    "sign of the discriminant.",
    "broadcast": "Your error is that of guessing. Check that your predictions vary, and look for "
    "a comparison of (n, 1) with (n,).",
    "wrong_degree": "Your error is the one that degree 3 gives. Use degree 2.",
    "wrong_width": "Your error is the one that another width gives. The Gaussian's parameter is "
    "the standard deviation, and 2.2 uses another than 2.1.",
    "wrong_C": "Your error is the one that another C gives. Use 1000.",
    "kernels_swapped": "This is the error of another of the three kernels.",
    "weights_reversed": "Your weights favour the wrong class. Check the sign of your gradient "
    "step, and which label is the positive one.",
    "one_class": "Your classifier gives almost every row the same label. Print the log-likelihood "
    "of the statement's model at each step: it should rise, and go on until it levels off.",
    "offset_sign": "Your weights fit once the sign of w0 is reversed. The model adds w0 to w . x.",
    "offset_left_out": "Your w0 is 0. Fit it along with w.",
    "untrained": "Your weights are all 0. Check that your updates reach the ones that you return.",
    "another_learner": "Fit the weights by the logistic likelihood.",
}
rubric = Rubric("Kernel SVMs (ps3 2.1 and 2.2)", MISTAKES)


@rubric.check(points=0, inputs="visible")
def choices_form(case: Case, choices: Answer) -> None:
    """2.1: a kernel is named for each set (whether it is the best is not shown here)"""
    for number in (1, 2, 3):
        read_choice(choices, number)


@rubric.check(points=10, inputs="concealed")
def best_kernel(case: Case, choices: Answer) -> None:
    """2.1: the chosen kernels are the best, or statistically as good

    Run svm_test with each kernel, and compare the test errors.
    """
    choice = read_choice(choices, case.number)
    if choice not in case.accepted:
        best = min(case.errors, key=case.errors.get)
        rigid = list(SPELLINGS).index(choice) < list(SPELLINGS).index(best)
        raise Failure(
            f"The {choice} kernel has test error {case.errors[choice]:.4g}; expected one as good "
            f"as the {best} kernel, with {case.errors[best]:.4g}.",
            "too_rigid" if rigid else "too_flexible",
        )


@rubric.check(points=2)
def linear_error(case: Case, errors: Answer) -> None:
    """2.2: the linear SVM's test error is right

    Train on X and y with C = 1000, and count the test rows whose discriminant has the wrong sign.
    """
    require_error(case, errors, "linear")


@rubric.check(points=2)
def quadratic_error(case: Case, errors: Answer) -> None:
    """2.2: the quadratic SVM's test error is right

    Use Kpoly of degree 2, with C = 1000.
    """
    require_error(case, errors, "quadratic")


@rubric.check(points=2)
def gaussian_error(case: Case, errors: Answer) -> None:
    """2.2: the Gaussian SVM's test error is right

    Use Kgaussian of width 1.5, with C = 1000.
    """
    require_error(case, errors, "gaussian")


@rubric.check(points=4)
def logistic(case: Case, fitted: Answer) -> None:
    """2.2: logistic regression fits the training digits

    Check that the log-likelihood rises at each step, and that you take enough steps. If it falls,
    check the size of the step, the sign of any penalty, and which labels your formulas are for.
    """
    weights = read_weights(case, fitted)
    if not weights.any():
        raise Failure("Your weights are all 0; expected fitted ones.", "untrained")
    if learners := SAME_WEIGHTS.matches(weights, case.other_learners):
        message = f"Your weights are those of {learners[0]}; expected logistic regression."
        raise Failure(message, "another_learner")
    if not TRAINING_ERROR.allows(training_error(case, weights)):
        raise poor_fit(case, weights)
    # A penalty never favours other weights over 0, so their likelihood must make up for it.
    likelihood = -np.logaddexp(0, -case.y * logits(weights, case.X)).sum()
    if likelihood <= (at_zero := -len(case.y) * np.log(2)):
        raise Failure(
            f"Your log-likelihood is {likelihood:.4g}; expected more than the {at_zero:.4g} that "
            "weights of 0 get."
        )
    if case.needs_offset and weights[-1] == 0:
        raise Failure("Your w0 is 0; expected a fitted one.", "offset_left_out", OFFSET_CREDIT)


@rubric.figures(when=lambda case: case.published)
def svm_errors(case: Case, errors: Answer) -> Iterator[Figure]:
    for name, expected in case.errors.items():
        yield Figure(f"test error, {name} SVM", f"{errors[name].number():.4f}", f"{expected:.4f}")


@rubric.figures(when=lambda case: case.published)
def logistic_error(case: Case, fitted: Answer) -> Iterator[Figure]:
    error = np.mean(predict(read_weights(case, fitted), case.X_test) != case.y_test)
    usual = f"{case.logistic_error:.4f} with a mild penalty"
    yield Figure("test error, logistic regression", f"{error:.4f}", usual)


def read_choice(choices: Answer, number: int) -> str:
    """From a dict with keys such as 1 or "set 1", or from a sequence of the three."""
    if isinstance(choices.value, dict):
        keyed = {letters(str(key)).removeprefix("set"): v for key, v in choices.value.items()}
        if str(number) not in keyed:
            raise Failure(f"You name no kernel for set {number}; expected the keys 1, 2 and 3.")
        value = keyed[str(number)]
    else:
        value = choices.items(3)[number - 1].value
    text = letters(Answer(value, f"your kernel for set {number}").text()).removesuffix("kernel")
    for name, spelling in SPELLINGS.items():
        if re.fullmatch(spelling, text):
            return name
    raise Failure(
        f"Your kernel for set {number} is unknown; expected one of {', '.join(SPELLINGS)}."
    )


def letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


def require_error(case: Case, errors: Answer, name: str) -> None:
    """Test rows that are all but on the boundary may be counted either way."""
    error, rows = errors[name].number(), case.test_rows
    fewest, most = case.intervals[name]
    if not fewest <= round(error * rows) <= most:
        slips = case.slips[name].items()
        like = [slip for slip, value in slips if abs(error - value) * rows < 0.5]
        raise Mismatch("test error", error, case.errors[name], like)


def read_weights(case: Case, fitted: Answer) -> np.ndarray:
    return np.r_[fitted["w"].vector(case.X.shape[1]), fitted["w0"].number()]


def poor_fit(case: Case, weights: np.ndarray) -> Failure:
    error = training_error(case, weights)
    message = f"Your training error is {error:.3f}; expected at most {TRAINING_ERROR.limit}."
    if training_error(case, np.r_[weights[:-1], -weights[-1]]) <= TRAINING_ERROR.limit:
        return Failure(message, "offset_sign", OFFSET_CREDIT)
    if error > 0.7:
        return Failure(message, "weights_reversed")
    if abs(predict(weights, case.X).mean()) > 0.8:
        return Failure(message, "one_class")
    return Failure(message)


def training_error(case: Case, weights: np.ndarray) -> float:
    return float(np.mean(predict(weights, case.X) != case.y))


def logits(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    w, w0 = weights[:-1], weights[-1]
    return X @ w + w0


def predict(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    return np.where(logits(weights, X) > 0, 1, -1)
