"""The rubric for max_margin.py (ps3 1.3).

Parts a to c have fixed answers, so their points and their key are on a concealed case alone.
"""

import numpy as np

from autograder.kit import Answer, Case, Failure, Mismatch, Mistake, Rubric, Tolerance, distance

DIRECTION = Tolerance("direction, over its largest entry", 2e-2)
MARGIN = Tolerance("margin, as the log of a ratio", 3e-2)
WEIGHTS = Tolerance("w and w0, relative", 3e-2)
VALUE = Tolerance("discriminant, over the size of its terms", 2e-3)

MISTAKES: dict[str, str | Mistake] = {
    "wrong_sign": "A sign is reversed. Compare with the constraints in the statement.",
    "one_point_only": "You use the feature vector of one example. The boundary depends on both.",
    "midpoint": "You give a point on the boundary, but w is at right angles to the boundary.",
    "wrong_features": "Your feature vector is not the statement's. Check each of its "
    "three entries.",
    "margin_squared": "You give the square of a distance.",
    "not_the_margin": "You give either |w| or a distance along the x axis. The margin is a "
    "distance in feature space.",
    "wrong_length": "Your w has the right direction, but not the length at which the constraints "
    "hold with equality. Relate |w| to the margin, minding which meaning of margin you use.",
    "w0_left_out": "You leave out w0.",
    "constant_feature_left_out": "You leave out the first feature, whose weight need "
    "not be 0 here.",
    "label_returned": "You return the label. Return the value whose sign it is.",
    "x_as_array": Mistake(
        "x is a single number, not an array.",
        r"discriminant: .*'float' object (has no|is not)|discriminant: .*'float' has no len",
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
        raise Mismatch("direction", yours, case.direction, like)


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
            MARGIN.matches(yours, case.margin_slips),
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
        slips = case.direction_slips | {"wrong_length": case.direction}
        like = DIRECTION.matches(yours / np.abs(yours).max(), slips)
        raise Mismatch("w", yours, case.w, like)


@rubric.check(points=2, inputs="concealed")
def w0(case: Case, solution: Answer) -> None:
    """1.3c: w0 is optimal

    Both examples lie exactly on their margins.
    """
    yours = solution["w0"].number()
    if not WEIGHTS.allows(distance(yours, case.w0)):
        like = WEIGHTS.matches(yours, case.w0_slips)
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


def read_direction(direction: Answer) -> np.ndarray:
    vector = direction.vector(3)
    if not vector.any():
        raise Failure("Your vector is zero; expected one that has a direction.")
    return vector / np.abs(vector).max()
