"""Earlier results, as Gradescope hands them back, made fit to be given to it again."""

from typing import Any

from autograder.policy.metadata import number
from autograder.report.gradescope import MAX_OUTPUT

_FORMATS = ("text", "html", "simple_format", "md", "ansi")
_VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
NOT_GRADED = "This submission was not graded"


def repeated_results(earlier: dict[str, Any], score: float, notice: str) -> dict[str, Any]:
    tests = [_test(test, earlier) for test in earlier.get("tests") or ()]
    if all(test["visibility"] == "visible" for test in tests):
        # Gradescope shows the total unless a test is concealed, and it would give those away.
        rest = round(score - sum(test["score"] for test in tests), 4)
        holder = {"name": "Your earlier results", "score": rest, "status": "passed"}
        tests.append(_test(holder | {"visibility": "after_published"}, earlier))
    output = str(earlier.get("output") or "")
    if output.startswith(NOT_GRADED):
        output = output.partition("\n\n")[2]
    results = {
        "score": score,
        "output": f"{notice}\n\n{output}"[:MAX_OUTPUT],
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"grader_fault": False},
        "tests": tests,
    }
    if columns := [each for each in earlier.get("leaderboard") or () if each["value"] is not None]:
        results["leaderboard"] = list(map(_without_nulls, columns))
    return results


def _test(earlier: dict[str, Any], results: dict[str, Any]) -> dict[str, Any]:
    given = _without_nulls(earlier)
    score, max_score = (number(given.get(key)) or 0 for key in ("score", "max_score"))
    failed = given["status"] != "passed" if "status" in given else score < max_score
    visibility = given.get("visibility") or results.get("visibility") or "visible"
    test = {
        "name": str(given.get("name", "")),
        "score": score,
        "max_score": max_score,
        "status": "failed" if failed else "passed",
        "visibility": visibility if visibility in _VISIBILITIES else "hidden",
        "tags": [str(tag) for tag in given.get("tags", ())],
        "extra_data": {"check": "earlier"} | _without_nulls(given.get("extra_data", {})),
        "output": str(given.get("output", ""))[:MAX_OUTPUT],
    }
    if given.get("output_format") in _FORMATS:
        test["output_format"] = given["output_format"]
    if "number" in given:
        test["number"] = str(given["number"])
    return test


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    """Gradescope puts null in every field that was unset."""
    return {key: value for key, value in fields.items() if value is not None}
