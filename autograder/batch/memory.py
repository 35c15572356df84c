"""Spares a regrade the judging and drawing of problems that the change has not touched."""

from dataclasses import replace
from functools import cache
from typing import Any

from autograder.course import modules
from autograder.course.case_store import stored_name
from autograder.course.problem import Problem
from autograder.files import ENGINE, digest, files_under
from autograder.grading.attempt import Attempt, Outcomes
from autograder.grading.judge import judge
from autograder.grading.pictures import draw_pictures
from autograder.grading.result import CheckResult, Picture, ProblemResult
from autograder.kit import Figure


class Memory:
    """Judges and draws, unless `earlier` has the result under the digest of all that it needs."""

    def __init__(self, earlier: dict[str, Any]) -> None:
        self._earlier = earlier
        self.kept: dict[str, Any] = {}

    def assess(self, attempt: Attempt, outcomes: Outcomes) -> ProblemResult:
        paths = (str(file.path) for file in attempt.program.files.values())
        ends = (f"{job.key} {attempt.outcome(job, outcomes).fault}" for job in attempt.jobs)
        work = digest(*paths, *ends)
        verdict, gallery = (digest(work, code) for code in _code_digests(attempt.problem))
        for key, make in (
            (verdict, lambda: _flat(judge(attempt, outcomes))),
            (gallery, lambda: [vars(picture) for picture in draw_pictures(attempt, outcomes)]),
        ):
            self.kept[key] = self._earlier[key] if key in self._earlier else make()
        return replace(
            _whole(self.kept[verdict]), pictures=[Picture(**p) for p in self.kept[gallery]]
        )


@cache
def _code_digests(problem: Problem) -> tuple[str, str]:
    """Of what the verdict depends on, and of what the pictures do."""
    course = problem.course
    common = digest(
        stored_name(course, problem.name), *files_under(ENGINE, skip="bundled").values()
    )
    rubric = (
        path.read_bytes() for path in modules.closure(course.root, [f"checks.{problem.name}"])
    )
    drawing = files_under(course.root / "checks" / "pictures").values()
    settings = repr((problem.points, course.problems[problem.name], course.data))
    return digest(common, settings, *rubric), digest(common, "pictures", *drawing)


def _flat(result: ProblemResult) -> dict[str, Any]:
    return vars(result) | {"checks": [vars(check) for check in result.checks]}


def _whole(flat: dict[str, Any]) -> ProblemResult:
    figures = {title: [Figure(*row) for row in rows] for title, rows in flat["figures"].items()}
    checks = [CheckResult(**check) for check in flat["checks"]]
    return replace(ProblemResult(**flat), checks=checks, figures=figures)
