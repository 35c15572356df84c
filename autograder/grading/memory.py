"""Spares a regrade, or the next self-check, the work on problems that are untouched."""

from collections.abc import Callable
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

    def judge(self, attempt: Attempt, outcomes: Outcomes) -> ProblemResult:
        key = _key(attempt, outcomes, _code_digests(attempt.problem)[0])
        return _whole(self._recall(key, lambda: _flat(judge(attempt, outcomes))))

    def judge_and_draw(self, attempt: Attempt, outcomes: Outcomes) -> ProblemResult:
        key = _key(attempt, outcomes, _code_digests(attempt.problem)[1])
        drawn = self._recall(key, lambda: list(map(vars, draw_pictures(attempt, outcomes))))
        return replace(self.judge(attempt, outcomes), pictures=[Picture(**each) for each in drawn])

    def _recall(self, key: str, make: Callable[[], Any]) -> Any:
        self.kept[key] = self._earlier[key] if key in self._earlier else make()
        return self.kept[key]


def _key(attempt: Attempt, outcomes: Outcomes, code: str) -> str:
    paths = (str(file.path) for file in attempt.program.files.values())
    ends = (f"{job.key} {attempt.outcome(job, outcomes).fault}" for job in attempt.jobs)
    return digest(code, *paths, *ends)


@cache
def _engine_digest() -> str:
    return digest(*files_under(ENGINE, skip=["bundled"]).values())


@cache
def _code_digests(problem: Problem) -> tuple[str, str]:
    """Of what the verdict depends on, and of what the pictures do."""
    course = problem.course
    common = digest(stored_name(course, problem.name), _engine_digest())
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
