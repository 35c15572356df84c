"""A problem's result with the digests of all that it depends on, so that it can be used again."""

from dataclasses import dataclass, replace

from autograder.bundle.bundle import Bundle
from autograder.files import digest
from autograder.grading.attempt import Attempt
from autograder.grading.judge import Judge
from autograder.grading.result import ProblemResult


@dataclass(frozen=True)
class Verdict:
    result: ProblemResult
    source: str  # the digest of the student's code
    key: str = ""  # of the outputs and the bundle
    pictures_key: str = ""  # of the outputs, the cases and the drawing code; "" if none were drawn
    rubric: str = ""  # the bundle's digest for this problem; "" if that was not stored


def verdict_on(
    attempt: Attempt, judge: Judge, bundle: Bundle, earlier: Verdict | None, pictures: bool
) -> Verdict:
    """Judges and draws only what differs from the `earlier` verdict."""
    outputs = digest(*map(attempt.outputs.digest, attempt.output_keys()))
    rubric = bundle.problem_digest(judge.name)
    key = digest(rubric, attempt.program.source, outputs)
    pictures_key = digest(judge.drawing_digest(), outputs) if pictures else ""
    result = earlier.result if earlier and earlier.key == key else judge.judge(attempt)
    if earlier and earlier.pictures_key == pictures_key:
        drawn = earlier.result.pictures
    else:
        drawn = judge.draw(attempt) if pictures else []
    result = replace(result, pictures=drawn)
    return Verdict(result, attempt.program.source, key, pictures_key, rubric)
