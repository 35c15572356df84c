
from autograder.kit import Failure, Rubric, Tolerance, distance

CLOSE = Tolerance("value", 1e-6)
rubric = Rubric("scale")


@rubric.check(points=1)
def value(case, given):
    '''The value is right'''
    if not CLOSE.allows(distance(given.number(), case.right)):
        raise Failure(f"You return {given.number()!r}; expected {case.right!r}.")
