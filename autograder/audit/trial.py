"""Grades labelled submissions, and compares each grade with its label."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from autograder.audit.labelled import Labelled
from autograder.grading.grader import Grader
from autograder.grading.outputs import Outputs
from autograder.grading.result import ProblemResult
from autograder.grading.submission import Submission
from autograder.installation import usable_cores
from autograder.kit import Tolerance
from autograder.kit.tolerance import recording


@dataclass(frozen=True)
class Trial:
    labelled: Labelled
    result: ProblemResult
    measured: dict[Tolerance, float]  # the largest error that each tolerance saw

    @property
    def has_full_marks(self) -> bool:
        return self.result.score == self.result.max_score

    @property
    def named(self) -> set[str]:
        return {check.mistake for check in self.result.checks if check.mistake}

    def complaints(self) -> Iterator[str]:
        label, result = self.labelled, self.result
        failed = [check for check in result.checks if not check.passed]
        for check in failed:
            if check.not_run:
                yield f"breaks {check.id}: {' '.join(check.findings)}"
            elif check.id.split(".")[1] in label.keeps:
                yield f"should keep {check.id}: {check.findings[0]}"
        if label.right and failed:
            yield f"is right, but fails {failed[0].id}: {failed[0].findings[0]}"
        elif not label.right and self.has_full_marks:
            yield "is wrong, but gets full marks"
        elif label.score is not None and abs(result.earned - label.score) > 0.005:
            yield f"scores {result.earned:g}; expected {label.score:g}"
        for name in set(label.keeps) - {check.id.split(".")[1] for check in result.checks}:
            yield f"is to keep `{name}`, which is not a check"
        if label.mistake is not None and (false := self.named - {label.mistake}):
            yield (
                f"is told {', '.join(sorted(false))}; its label is {label.mistake or 'no mistake'}"
            )


class Examiner:
    """Grades many submissions at once. It remembers their calls, which seeds may have in common."""

    def __init__(self) -> None:
        self._outputs: dict[Labelled, Outputs] = {}

    def trials(self, grader: Grader, submissions: Sequence[Labelled]) -> list[Trial]:
        """`grader` has the one problem that these are for."""
        pool = ThreadPoolExecutor(usable_cores())
        try:
            return list(pool.map(lambda each: self._trial(grader, each), submissions))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def run(self, grader: Grader, labelled: Labelled) -> Submission:
        upload = labelled.upload
        files = upload if isinstance(upload, Path) else {f"{labelled.problem}.py": upload}
        submission = grader.read(files, self._outputs.get(labelled))
        grader.run(submission, parallel=False)
        self._outputs[labelled] = Outputs(submission.outputs.whole(submission.output_keys()))
        return submission

    def _trial(self, grader: Grader, labelled: Labelled) -> Trial:
        submission = self.run(grader, labelled)
        with recording() as measured:
            return Trial(labelled, submission.result().problems[0], measured)
