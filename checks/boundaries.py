"""The rubric for boundaries.py (hw2 1.2). The key is in the concealed case alone."""

from autograder.kit import Answer, Case, Failure, Mistake, Rubric
from checks.typed_choices import one_of, squeezed

SCENARIOS, LETTERS = range(1, 6), tuple("abcdef")

MISTAKES: dict[str, str | Mistake] = {
    "c_reversed": "You have the effect of C the wrong way round. Ask what it puts a price on.",
    "width_reversed": "You have the two Gaussian kernels the wrong way round. Ask how far one "
    "point's influence reaches under each.",
    "kernel_family": "You confuse the quadratic kernel with a Gaussian one. Write out f(x) for "
    "each, and ask what shapes f(x) = 0 can take.",
    "curve_for_linear": "You give a linear SVM a boundary that it cannot draw.",
    "line_for_kernel": "You give a hard-margin kernel SVM the plot of a linear one.",
    "errors_for_hard_margin": "Your plot breaks the constraints of a hard margin.",
}
rubric = Rubric("Which SVM drew which boundary? (hw2 1.2)", MISTAKES)


@rubric.check(points=0, inputs="visible")
def well_formed(case: Case, matching: Answer) -> None:
    """1.2: each scenario has a plot of its own (whether it is the right one is concealed)"""
    letters = {read_letter(matching, scenario) for scenario in SCENARIOS}
    if len(letters) < len(SCENARIOS):
        raise Failure(f"You use {len(letters)} of the plots; expected five different ones.")


@rubric.check(points=4, inputs="concealed")
def linear_small_c(case: Case, matching: Answer) -> None:
    """1.2.1: the plot for the linear SVM with C = 0.02"""
    require_match(case, matching, 1)


@rubric.check(points=4, inputs="concealed")
def linear_large_c(case: Case, matching: Answer) -> None:
    """1.2.2: the plot for the linear SVM with C = 20"""
    require_match(case, matching, 2)


@rubric.check(points=4, inputs="concealed")
def quadratic(case: Case, matching: Answer) -> None:
    """1.2.3: the plot for the quadratic kernel"""
    require_match(case, matching, 3)


@rubric.check(points=4, inputs="concealed")
def gaussian_five(case: Case, matching: Answer) -> None:
    """1.2.4: the plot for the Gaussian kernel exp(-5 |u - v|^2)"""
    require_match(case, matching, 4)


@rubric.check(points=4, inputs="concealed")
def gaussian_fifth(case: Case, matching: Answer) -> None:
    """1.2.5: the plot for the Gaussian kernel exp(-|u - v|^2 / 5)"""
    require_match(case, matching, 5)


def require_match(case: Case, matching: Answer, scenario: int) -> None:
    letter, expected = read_letter(matching, scenario), case.key[scenario]
    if letter != expected:
        raise Failure(
            f"You chose ({letter}), which shows {case.looks[letter]}; expected ({expected}), which "
            f"shows {case.looks[expected]}.",
            case.slips[scenario][letter],
        )


def read_letter(matching: Answer, scenario: int) -> str:
    """From a dict, or from five letters in order. An unreadable entry spoils no other."""
    if isinstance(matching.value, list):
        return one_of(matching.items(len(SCENARIOS))[scenario - 1], LETTERS)
    if not isinstance(matching.value, dict):
        raise matching.malformed("a dict from each scenario, 1 to 5, to a letter")
    entries = {squeezed(key).removeprefix("scenario"): v for key, v in matching.value.items()}
    if "0" in entries or str(scenario) not in entries:
        raise Failure("Your dict has other keys than the scenarios; expected 1, 2, 3, 4 and 5.")
    return one_of(Answer(entries[str(scenario)], f"your plot for scenario {scenario}"), LETTERS)
