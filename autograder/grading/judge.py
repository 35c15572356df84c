"""Turns a problem's outputs into its result. No student code runs here."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol

import numpy as np

from autograder.bundle.bundle import Bundle
from autograder.course.settings import SUITE
from autograder.grading import exhibits
from autograder.grading.attempt import Attempt, Wanted, in_order
from autograder.grading.checking import apply_check
from autograder.grading.problem import Problem, load_problems
from autograder.grading.remarks import remarks_on_import
from autograder.grading.result import CheckResult, Picture, ProblemResult, total
from autograder.grading.suite_judge import suite_judges
from autograder.grading.unearned import without_unearned


class Judge(Protocol):
    """Knows one problem's answers."""

    name: str
    calls: list[Wanted]  # in order of running

    def judge(self, attempt: Attempt) -> ProblemResult: ...
    def unattempted(self, reason: str) -> ProblemResult: ...
    def draw(self, attempt: Attempt) -> list[Picture]: ...

    def drawing_digest(self) -> str:
        """Of all that the pictures depend on, but the outputs."""

    def prepare(self, pictures: bool) -> None:
        """Load what it will need. Raises StaffError for a slip in the course's code."""


def judges_for(bundle: Bundle, visible_only: bool = False) -> dict[str, Judge]:
    judges: Iterable[Judge]
    if any(each.runtime == SUITE for each in bundle.course.problems.values()):
        judges = suite_judges(bundle)
    else:
        judges = map(RubricJudge, load_problems(bundle, visible_only))
    return {judge.name: judge for judge in judges}


class RubricJudge:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.name = problem, problem.name
        cases = problem.cases
        self.calls = in_order(
            [Wanted(c, case.concealed) for case in cases for c in case.calls.values()]
        )

    def judge(self, attempt: Attempt) -> ProblemResult:
        problem = self.problem
        with problem.code.running(), np.errstate(all="ignore"):
            checked = [apply_check(item, problem, attempt) for item in problem.items]
            figures = exhibits.figures(problem, attempt)
        checks = without_unearned(checked, attempt, problem.points)
        visible = [attempt.output(each.call) for each in self.calls if not each.concealed]
        has_failed = any(not check.passed and not check.concealed for check in checks)
        notes = remarks_on_import(visible, attempt, has_failed)
        printed = ""
        if has_failed:
            # Those of a call that failed are the likeliest to help.
            printed = max(visible, key=lambda each: (bool(each.printed), bool(each.fault))).printed
        notes = [*attempt.program.notes, *notes]
        return replace(self._result(checks), notes=notes, printed=printed, figures=figures)

    def unattempted(self, reason: str) -> ProblemResult:
        problem = self.problem
        checks = [
            CheckResult(item.id, item.check.title, item.concealed, 0, item.points, False, [reason])
            for item in problem.items
        ]
        return replace(self._result(checks), unattempted=reason)

    def draw(self, attempt: Attempt) -> list[Picture]:
        with self.problem.code.running(), np.errstate(all="ignore"):
            return exhibits.pictures(self.problem, attempt)

    def drawing_digest(self) -> str:
        return self.problem.drawing_digest

    def prepare(self, pictures: bool) -> None:
        with self.problem.code.running():
            if self.problem.items and pictures:
                exhibits.prepare_to_draw(self.problem)

    def _result(self, checks: list[CheckResult]) -> ProblemResult:
        problem = self.problem
        unchecked = problem.points - total(check.max_score for check in checks)
        return ProblemResult(
            problem.name,
            problem.rubric.title,
            checks,
            data=problem.data_used,
            unchecked_points=round(unchecked, 2) + 0,
            blind_points=_blind_points(problem),
        )


def _blind_points(problem: Problem) -> float:
    """From the rubric, since the self-check has no item for a concealed check."""
    checks = problem.rubric.checks
    seen = {item.check for item in problem.items if not item.concealed}
    share = sum(c.points for c in checks if c not in seen) / sum(c.points for c in checks)
    return min(round(problem.points * share, 2), problem.concealed_points)
