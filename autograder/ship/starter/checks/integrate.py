"""The rubric for integrate.py. Students get this file."""

from autograder.kit import Answer, Case, Mismatch, Rubric, Tolerance, distance

AREA = Tolerance("area, relative", 1e-6)

rubric = Rubric(
    "The trapezoid rule",
    mistakes={
        "half_missing": "Your area is twice too large. A trapezoid has the mean of its "
        "two heights.",
        "even_spacing": "You assume that x is evenly spaced.",
        "rectangles": "You add up rectangles. Use both ends of each interval.",
    },
)


@rubric.check(points=10)
def area(case: Case, area: Answer) -> None:
    """The area is right

    Try two points by hand, and then three.
    """
    given = area.number()
    if not AREA.allows(distance(given, case.area)):
        raise Mismatch("area", given, case.area, like=AREA.matches(given, case.slips))
