"""From the entries that a suite's tests gave to results. Student code could have written them."""

from dataclasses import replace
from typing import Any

from autograder.bundle.bundle import Bundle
from autograder.course.suite import Suite
from autograder.files import digest
from autograder.grading.attempt import Attempt, Wanted
from autograder.grading.checking import reason_not_run
from autograder.grading.result import OUT_OF_TIME, CheckResult, Flaw, Picture, ProblemResult
from autograder.kit import Call
from autograder.sandbox.protocol import Kind

_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
_MOST_SUMMARY = 200  # characters
_WHOLE_SUITE = Call("suite")


def suite_judges(bundle: Bundle) -> list["SuiteJudge"]:
    suite = Suite(bundle.files)
    return [SuiteJudge(suite, file) for file in suite.points]


class SuiteJudge:
    """For one test file."""

    def __init__(self, suite: Suite, file: str) -> None:
        self._suite, self._file = suite, file
        self.name = file.removesuffix(".py")
        self.calls = [Wanted(_WHOLE_SUITE, concealed=False)]

    def judge(self, attempt: Attempt) -> ProblemResult:
        output = attempt.output(_WHOLE_SUITE)
        if output.failed_by(Kind.GRADER):
            return self._result(None, reason_not_run(output.fault))
        return self._result(_record(attempt.value(_WHOLE_SUITE)).get(self._file), OUT_OF_TIME)

    def unattempted(self, reason: str) -> ProblemResult:
        return self._result(reason, "")

    def draw(self, attempt: Attempt) -> list[Picture]:
        return []

    def drawing_digest(self) -> str:
        return ""

    def prepare(self, pictures: bool) -> None:
        """A suite's code runs in the sandbox alone."""

    def _result(self, tests: Any, why_unfinished: str) -> ProblemResult:
        """`tests` holds each test's [blank entry, ending], or else one ending for the file."""
        points = self._suite.points[self._file]
        if not isinstance(tests, list):
            tests = [[{"name": self._file, "id": self._file, "max_score": points}, tests]]
        default = self._suite.runner_options.get("visibility")
        prefix = str(self._suite.runner_options.get("failure_prefix", "Test Failed: "))
        checks: list[CheckResult] = []
        columns: list[dict[str, Any]] = []
        for blank, ending in tests:
            blank = _record(blank)
            if "._FailedTest." in str(blank.get("id")):  # the file could not be imported
                blank["max_score"] = points
            not_run = why_unfinished if ending is None else ""
            if not_run or isinstance(ending, str):
                story = f"{not_run}, so this has no score yet." if not_run else ending
                entries = [] if blank.get("leaderboard") else [{"output": story, "score": 0}]
            else:
                entries = _records(_record(ending).get("entries"))
                columns += map(_column, _records(_record(ending).get("leaderboard")))
            checks += [_check(blank | entry, default, not_run, prefix) for entry in entries]
        shown = [column for column in columns if column["value"] is not None]
        return ProblemResult(self.name, self._file, checks, leaderboard=shown)


def _check(
    entry: dict[str, Any], default_visibility: Any, not_run: str, prefix: str
) -> CheckResult:
    visibility = entry.get("visibility") or default_visibility or "visible"
    own: dict[str, Any] = {
        "name": str(entry.get("name")),
        "visibility": visibility if visibility in _VISIBILITIES else "hidden",
    }
    if "number" in entry:
        own["number"] = str(entry["number"])
    if isinstance(entry.get("tags"), list):
        own["tags"] = [str(tag) for tag in entry["tags"]]
    score = _number(entry.get("score", 0))
    check = CheckResult(
        id=str(entry.get("id")),
        title=own["name"],
        concealed=own["visibility"] != "visible",
        score=score or 0,
        max_score=_number(entry.get("max_score")) or 0,
        passed=entry.get("status") == "passed" and score is not None,
        findings=[str(entry["output"])] if entry.get("output") else [],
        not_run=not_run,
        gradescope=own,
    )
    return replace(check, flaw=_flaw(check, prefix))


def _flaw(check: CheckResult, prefix: str) -> Flaw | None:
    """A test's output is what it printed, and then the prefix and why it failed."""
    if not check.findings:
        return None
    [output] = check.findings
    reason = output[max(output.find(prefix), 0) :].strip().partition("\n")[0]
    return Flaw(digest(output), f"{check.title}: {reason[:_MOST_SUMMARY]}", quoted=[output])


def _column(entry: dict[str, Any]) -> dict[str, Any]:
    value = entry.get("value")
    return {
        "name": str(entry.get("name")),
        "value": value if isinstance(value, str) else _number(value),
        "order": "asc" if entry.get("order") == "asc" else "desc",
    }


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and abs(value) < 1e100 else None


def _record(value: Any) -> dict[str, Any]:
    return dict(value) if isinstance(value, dict) else {}


def _records(value: Any) -> list[dict[str, Any]]:
    return [_record(item) for item in value] if isinstance(value, list) else []
