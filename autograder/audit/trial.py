"""Grades labelled submissions, and compares each grade with its label."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.audit.labelled import Labelled
from autograder.course.problem import Problem
from autograder.grading.attempt import Outcomes
from autograder.grading.pipeline import Grading
from autograder.grading.result import ProblemResult
from autograder.grading.schedule import usable_cores
from autograder.kit import Tolerance
from autograder.kit.tolerance import recording
from autograder.sandbox.host import Sandbox
from autograder.upload.unpack import Entry, unpack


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
            if check.grader_fault:
                yield f"breaks {check.id}: {' '.join(check.findings)}"
            elif check.id.split(".")[1] in label.keeps:
                yield f"should keep {check.id}: {check.findings[0]}"
        if label.right and failed:
            yield f"is right, but fails {failed[0].id}: {failed[0].findings[0]}"
        elif not label.right and self.has_full_marks:
            yield "is wrong, but gets full marks"
        elif label.score is not None and abs(result.score - label.score) > 0.005:
            yield f"scores {result.score:g}; expected {label.score:g}"
        for name in set(label.keeps) - {check.id.split(".")[1] for check in result.checks}:
            yield f"is to keep `{name}`, which is not a check"
        if label.mistake is not None and (false := self.named - {label.mistake}):
            yield (
                f"is told {', '.join(sorted(false))}; its label is {label.mistake or 'no mistake'}"
            )


class Examiner:
    """Grades many submissions at once. It remembers their calls, which seeds may have in common."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._outcomes: dict[Labelled, Outcomes] = {}

    def trials(self, problem: Problem, submissions: Sequence[Labelled]) -> list[Trial]:
        pool = ThreadPoolExecutor(usable_cores())
        try:
            return list(pool.map(lambda each: self._trial(problem, each), submissions))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _trial(self, problem: Problem, labelled: Labelled) -> Trial:
        outcomes = self._outcomes.get(labelled, {})
        if isinstance(labelled.upload, Path):
            entries = partial(unpack, labelled.upload)
        else:
            code = labelled.upload.encode()
            entries = partial(
                list, [Entry(PurePosixPath(f"{problem.name}.py"), len(code), lambda: code)]
            )
        grading = Grading(entries, problem.course, [problem], outcomes)
        grading.run(self._sandbox, parallel=False)
        self._outcomes[labelled] = grading.current_outcomes()
        with recording() as measured:
            return Trial(labelled, grading.result().problems[0], measured)
