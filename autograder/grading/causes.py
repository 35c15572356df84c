"""Gathers the failed checks under their causes: each is one thing to mend."""

from dataclasses import dataclass, replace
from functools import cached_property

from autograder.grading.flaws import first_sentence
from autograder.grading.result import CheckResult, Flaw, ProblemResult, Result, total


@dataclass(frozen=True, eq=False)
class Cause:
    """It may fail checks of several problems, as an error in a shared helper does."""

    failed: list[tuple[ProblemResult, CheckResult]]  # the visible ones first

    @property
    def problem(self) -> ProblemResult:
        return self.failed[0][0]

    @property
    def lead(self) -> CheckResult:
        """The check whose findings tell the story."""
        return self.failed[0][1]

    @property
    def flaw(self) -> Flaw:
        return flaw_of(self.lead)

    @cached_property
    def problems(self) -> list[ProblemResult]:
        return list({problem.name: problem for problem, _ in self.failed}.values())

    @property
    def costs_all(self) -> bool:
        """Whether its problems are certain to earn nothing."""
        return all(map(self._costs_all_of, self.problems))

    @property
    def points(self) -> float:
        return total(map(self.points_in, self.problems))

    def checks_in(self, problem: ProblemResult) -> list[CheckResult]:
        return [check for owner, check in self.failed if owner is problem]

    def points_in(self, problem: ProblemResult) -> float:
        if self._costs_all_of(problem):
            return problem.full_points
        ran = (check for check in self.checks_in(problem) if not check.not_run)
        return total(max(check.max_score - check.score, 0) for check in ran)

    def _costs_all_of(self, problem: ProblemResult) -> bool:
        checks = self.checks_in(problem)
        return bool(problem.unattempted) or any(flaw_of(check).costs_all for check in checks)


def causes_of(result: Result) -> list[Cause]:
    """The costliest first. Which visible checks go together never depends on a concealed one."""
    groups: dict[str, list[tuple[ProblemResult, CheckResult]]] = {}
    for concealed in (False, True):
        for problem in result.problems:
            for check in problem.checks:
                if not check.passed and check.concealed == concealed:
                    groups.setdefault(_key(check, problem), []).append((problem, check))
    return sorted(map(Cause, groups.values()), key=_rank)


def first_to_fix(causes: list[Cause]) -> Cause | None:
    """Missing files count as one here, since one upload mends them all."""
    missing = [cause for cause in causes if _is_missing(cause.problem)]
    others = [cause for cause in causes if cause not in missing and not cause.lead.not_run]
    together = [Cause([each for cause in missing for each in cause.failed])] if missing else []
    return min([*together, *others], key=_rank, default=None)


def costliest_first(result: Result) -> Result:
    """With its failing problems before the others."""
    causes = causes_of(result)

    def rank(problem: ProblemResult) -> tuple[float, bool]:
        lost = [cause.points_in(problem) for cause in causes if cause.checks_in(problem)]
        return -total(lost), not lost

    return replace(result, problems=sorted(result.problems, key=rank))


def flaw_of(check: CheckResult) -> Flaw:
    """Where none was traced, checks that say the same thing go together."""
    text = "\n".join(check.findings)
    return check.flaw or Flaw(text or check.id, first_sentence(text) or check.title)


def _key(check: CheckResult, problem: ProblemResult) -> str:
    flaw = flaw_of(check)
    if check.concealed and flaw.in_values and not check.mistake:
        for visible in problem.checks:
            if visible.concealed_id == check.id and visible.flaw and visible.flaw.in_values:
                return visible.flaw.key
    return f"not run {check.not_run}" if check.not_run else flaw.key


def _rank(cause: Cause) -> tuple[float, bool, bool]:
    return -cause.points, cause.lead.concealed, not cause.lead.mistake


def _is_missing(problem: ProblemResult) -> bool:
    return problem.unattempted.startswith(f"{problem.name}.py is missing")
