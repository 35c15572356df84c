"""The rubric for max_margin.py (ps3 1.3).

Parts a to c have fixed answers, so their points and their key are on a concealed case alone.
"""

from contextlib import suppress

import numpy as np

from autograder.kit import Answer, Case, Failure, Mismatch, Mistake, Rubric, Tolerance, distance

DIRECTION = Tolerance("direction, over its largest entry", 2e-2)
MARGIN = Tolerance("margin, as the log of a ratio", 3e-2)
WEIGHTS = Tolerance("w and w0, relative", 3e-2)
VALUE = Tolerance("discriminant, over the size of its terms", 2e-3)

SAME_CLASSIFIER_CREDIT = 0.5  # for an offset held in w

MISTAKES: dict[str, str | Mistake] = {
    "wrong_sign": "Your answer has the opposite sign. Compare with the constraints in the "
    "statement.",
    "one_point_only": "Your vector points at the feature vector of one example. The boundary "
    "depends on both.",
    "midpoint": "Your vector points at a midpoint of the two examples, but w is at right angles to "
    "the boundary.",
    "wrong_features": "Your answer is the one that another factor than sqrt(2) in the feature "
    "vector gives. Check each of its three entries.",
    "margin_squared": "Your number is the square of the margin.",
    "margin_negative": "Your number is negative, but the margin is a distance.",
    "not_the_margin": "Your number is |w| or a distance along the x axis. The margin is a "
    "distance in feature space.",
    "wrong_length": "Your w has the right direction, but not the length at which the constraints "
    "hold with equality. Relate |w| to the margin, minding which meaning of margin you use.",
    "offset_in_w": "Your answer describes the right boundary, but not with the least |w|^2. Both "
    "w0 and the constant feature's weight shift the boundary; see what each of them costs.",
    "w0_left_out": "Your value lacks the term w0.",
    "w0_subtracted": "Your value has the term w0 with the wrong sign.",
    "constant_feature_left_out": "Your value lacks the term of the first feature, whose weight "
    "need not be 0 here.",
    "label_returned": "You return the label. Return the value whose sign it is.",
    "x_as_array": Mistake(
        "Your code treats a single number as an array. Of the arguments, only w is one.",
        r"discriminant: .*'float' (has no len|object (has no|is not (subscriptable|iterable)))",
    ),
}
rubric = Rubric("The maximum margin for two points (ps3 1.3)", MISTAKES)


@rubric.check(points=0, inputs="visible")
def direction_form(case: Case, direction: Answer) -> None:
    """1.3a: the answer is well-formed (whether it is right is not shown here)"""
    read_direction(direction)


@rubric.check(points=5, inputs="concealed")
def direction(case: Case, direction: Answer) -> None:
    """1.3a: the vector points the same way as w

    Work out both feature vectors, and picture the plane that is furthest from both.
    """
    yours = read_direction(direction)
    if not DIRECTION.allows(distance(yours, case.direction)):
        like = DIRECTION.matches(yours, case.direction_slips)
        credit = SAME_CLASSIFIER_CREDIT if "offset_in_w" in like else 0
        raise Mismatch("direction", yours, case.direction, like, credit)


@rubric.check(points=0, inputs="visible")
def margin_form(case: Case, margin: Answer) -> None:
    """1.3b: the answer is well-formed (whether it is right is not shown here)"""
    margin.number()


@rubric.check(points=5, inputs="concealed")
def margin(case: Case, margin: Answer) -> None:
    """1.3b: the margin is right, in either of its usual meanings

    Start from the distance between the two feature vectors.
    """
    yours = margin.number()
    if not MARGIN.allows(np.abs(np.log(yours / case.margins)).min()):
        to_boundary, between_classes = case.margins
        raise Failure(
            f"Your margin is {yours:.4g}; expected {to_boundary:.4g} to the boundary, "
            f"or {between_classes:.4g} between the classes.",
            "margin_negative" if yours < 0 else MARGIN.matches(yours, case.margin_slips),
        )


@rubric.check(points=0, inputs="visible")
def solution_form(case: Case, solution: Answer) -> None:
    """1.3c: the answer is well-formed (whether it is right is not shown here)"""
    solution["w"].vector(3)
    solution["w0"].number()


@rubric.check(points=3, inputs="concealed")
def w(case: Case, solution: Answer) -> None:
    """1.3c: w is optimal

    Take the direction from 1.3a, and the length from 1.3b.
    """
    yours = solution["w"].vector(3)
    if not WEIGHTS.allows(distance(yours, case.w)):
        if has_offset_in_w(case, solution):
            raise Mismatch("w", yours, case.w, "offset_in_w", SAME_CLASSIFIER_CREDIT)
        slips = case.direction_slips | {"wrong_length": case.direction}
        del slips["offset_in_w"]  # with this w0, it is not the right boundary
        like = DIRECTION.matches(yours / np.abs(yours).max(), slips)
        raise Mismatch("w", yours, case.w, like)


@rubric.check(points=2, inputs="concealed")
def w0(case: Case, solution: Answer) -> None:
    """1.3c: w0 is optimal

    Both examples lie exactly on their margins.
    """
    yours = solution["w0"].number()
    if not WEIGHTS.allows(distance(yours, case.w0)):
        if has_offset_in_w(case, solution):
            raise Mismatch("w0", yours, case.w0, "offset_in_w", SAME_CLASSIFIER_CREDIT)
        like = WEIGHTS.matches(yours, {"wrong_sign": -case.w0})
        raise Mismatch("w0", yours, case.w0, like)


@rubric.check(points=2.5)
def discriminant(case: Case, value: Answer) -> None:
    """1.3d: the discriminant has the right value

    It is the expression in the constraints' brackets.
    """
    yours = value.number()
    if not VALUE.allows(distance(yours, case.value, case.size)):
        like = VALUE.matches(yours, case.slips, case.size)
        raise Mismatch("discriminant", yours, case.value, like)


def has_offset_in_w(case: Case, solution: Answer) -> bool:
    """Whether the classifier is the optimal one, once the constant feature's weight joins w0."""
    with suppress(Failure):
        w, w0 = solution["w"].vector(3), solution["w0"].number()
        error = max(distance(w[1:], case.w[1:]), distance(w[0] + w0, case.w[0] + case.w0))
        return error <= WEIGHTS.limit < distance(w, case.w)
    return False


def read_direction(direction: Answer) -> np.ndarray:
    vector = direction.vector(3)
    if not vector.any():
        raise Failure("Your vector is zero; expected one that has a direction.")
    return vector / np.abs(vector).max()
