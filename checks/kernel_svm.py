"""The rubric for kernel_svm.py (ps3 2.1 and 2.2).

The best kernels are a choice, so their points and their key are on concealed cases alone.
"""

import re
from collections.abc import Iterator

import numpy as np

from autograder.kit import Answer, Case, Failure, Figure, Mismatch, Mistake, Rubric, Tolerance

EXCESS = Tolerance("training error, as a share of the way from the usual fits' to guessing", 0.25)
SAME_WEIGHTS = Tolerance("likeness to another learner's weights", 1e-3)

SPELLINGS = {
    "linear": r"k?lin(ear)?",
    "quadratic": r"quad(ratic)?(polynomial)?|((second|2nd)(order|degree)|degree2)?k?poly(nomial)?"
    r"((of)?(degree|order))?2?",
    "gaussian": r"k?gauss(ian)?(rbf)?|rbf|radialbasis(function)?",
}

MISTAKES: dict[str, str | Mistake] = {
    "too_rigid": "That kernel's boundaries cannot follow the shape of the classes. Plot it with "
    "svm_test, and see where the errors lie.",
    "too_flexible": "That kernel has more freedom than the classes need, and spends it on noise. "
    "Compare test errors, not training errors.",
    "accuracy": "You return the share that is right. Return the share that is wrong.",
    "not_a_fraction": "You return a percentage or a count. Return a fraction from 0 to 1.",
    "training_error": "You measure the error on rows that you trained on.",
    "sign_left_out": "You compare the discriminant itself with the labels. Take its sign first.",
    "broadcast": "You compare every prediction with every label. Look for (n, 1) against (n,).",
    "wrong_degree": "Your polynomial kernel has the wrong degree.",
    "wrong_width": "Your Gaussian has the wrong width. Its parameter is the standard deviation, "
    "and 2.2 uses another than 2.1.",
    "small_C": "Your C is too small. Use 1000.",
    "kernels_swapped": "This is the error of another of the three kernels.",
    "weights_reversed": "Your weights favour the wrong class. Check the sign of your gradient "
    "step, and which label is the positive one.",
    "one_class": "Your classifier gives almost every row the same label. If your formulas are for "
    "labels 0 and 1, convert y, which holds -1 and +1.",
    "untrained": "Your weights are still 0. Check that your updates reach the ones "
    "that you return.",
    "diverged": "Your weights are large, and confidently wrong on some rows. Take smaller steps, "
    "and check the sign of any penalty.",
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

    Check that the log-likelihood rises at each step, and that you take enough steps.
    """
    weights = read_weights(case, fitted)
    if not weights.any():
        raise Failure("Your weights are all 0; expected fitted ones.", "untrained")
    if learners := SAME_WEIGHTS.matches(weights, case.other_learners):
        message = f"Your weights are those of {learners[0]}; expected logistic regression."
        raise Failure(message, "another_learner")
    labels, worst = predict(weights, case.X), case.worst_training_error
    error = np.mean(labels != case.y)
    if not EXCESS.allows(max(error - worst, 0) / (0.5 - worst)):
        like = []
        if error > 0.7:
            like.append("weights_reversed")
        if abs(labels.mean()) > 0.8:
            like.append("one_class")
        message = f"Your training error is {error:.3f}; the usual fits get at most {worst:.3f}."
        raise Failure(message, like)
    # A penalty never favours other weights over 0, so their likelihood must make up for it.
    likelihood = -np.logaddexp(0, -case.y * logits(weights, case.X)).sum()
    if likelihood <= (at_zero := -len(case.y) * np.log(2)):
        raise Failure(
            f"Your log-likelihood is {likelihood:.4g}; expected more than the {at_zero:.4g} that "
            "weights of 0 get.",
            "diverged",
        )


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
    error, rows = errors[name].number(), len(case.y_test)
    fewest, most = case.intervals[name]
    if not fewest <= round(error * rows) <= most:
        slips = case.slips[name].items()
        like = [slip for slip, value in slips if abs(error - value) * rows < 0.5]
        raise Mismatch("test error", error, case.errors[name], like)


def read_weights(case: Case, fitted: Answer) -> np.ndarray:
    return np.r_[fitted["w"].vector(case.X.shape[1]), fitted["w0"].number()]


def logits(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    w, w0 = weights[:-1], weights[-1]
    return X @ w + w0


def predict(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    return np.where(logits(weights, X) > 0, 1, -1)
