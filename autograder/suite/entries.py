"""From the entries that a suite's tests gave to a Result. Student code could have written them."""

from pathlib import PurePath
from typing import Any

from autograder.grading.result import CheckResult, ProblemResult, Result
from autograder.suite.folder import Suite

_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")


def suite_result(title: str, suite: Suite, tests: dict[str, Any], refusal: str) -> Result:
    """`tests` holds, for each file, each test's [blank entry, ending], or why there are none."""
    default = suite.runner_options.get("visibility")
    problems = []
    leaderboard: list[dict[str, Any]] = []
    for name, points in suite.points.items():
        found = tests.get(name, refusal)
        if isinstance(found, str):
            found = [[{"name": name, "id": name, "max_score": points}, found]]
        checks = []
        for blank, ending in found:
            blank = _record(blank)
            if "._FailedTest." in str(blank.get("id")):  # the file could not be imported
                blank["max_score"] = points
            if isinstance(ending, str):
                entries = [] if blank.get("leaderboard") else [{"output": ending, "score": 0}]
            else:
                entries = _records(_record(ending).get("entries"))
                leaderboard += map(_column, _records(_record(ending).get("leaderboard")))
            checks += [_check(blank | entry, default) for entry in entries]
        problems.append(ProblemResult(PurePath(name).stem, name, checks))
    notes = ["The suite's post_processor was not run."] * bool(
        suite.runner_options.get("post_processor")
    )
    shown = [column for column in leaderboard if column["value"] is not None]
    return Result(title, problems, notes=notes, refusal=refusal, leaderboard=shown)


def _check(entry: dict[str, Any], default_visibility: Any) -> CheckResult:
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
    return CheckResult(
        id=str(entry.get("id")),
        title=own["name"],
        concealed=own["visibility"] != "visible",
        score=score or 0,
        max_score=_number(entry.get("max_score")) or 0,
        passed=entry.get("status") == "passed" and score is not None,
        findings=[str(entry["output"])] if entry.get("output") else [],
        gradescope=own,
    )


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
