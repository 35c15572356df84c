"""What the author of a problem imports."""

from autograder.kit.answer import Answer
from autograder.kit.cases import Call, Case, Source
from autograder.kit.rubric import Failure, Figure, Gallery, Mismatch, Mistake, Rubric
from autograder.kit.tolerance import Tolerance, distance

__all__ = [
    "Answer",
    "Call",
    "Case",
    "Failure",
    "Figure",
    "Gallery",
    "Mismatch",
    "Mistake",
    "Rubric",
    "Source",
    "Tolerance",
    "distance",
]
