"""The report as Gradescope's results.json."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import fastjsonschema

from autograder.grading.causes import Cause, causes_of, first_to_fix
from autograder.grading.result import CheckResult, ProblemResult, Result, total
from autograder.report import telling, wording

MAX_OUTPUT = 100_000  # Gradescope cuts the middle out of anything longer, images included


def results_json(result: Result) -> str:
    return dumps(results_of(result))


def results_of(result: Result) -> dict[str, Any]:
    """If the grader failed, its `score` is provisional, and `extra_data` says so."""
    causes = {check.id: cause for cause in causes_of(result) for _, check in cause.failed}
    results = {
        "score": result.provisional_score,
        "output": _text(_summary(result)),
        "output_format": "text",  # the default would render students' text as HTML
        "stdout_visibility": "hidden",
        "extra_data": {"grader_fault": bool(result.failure)},
        "tests": [test for problem in result.problems for test in _tests(problem, causes)],
    }
    if leaderboard := [column for problem in result.problems for column in problem.leaderboard]:
        results["leaderboard"] = leaderboard
    return results


def dumps(results: dict[str, Any]) -> str:
    _validator()(results)
    return json.dumps(results, allow_nan=False) + "\n"


@cache
def _validator() -> Callable[[Any], Any]:
    schema = json.loads(Path(__file__).with_name("results.schema.json").read_bytes())
    validate: Callable[[Any], Any] = fastjsonschema.compile(schema)
    return validate


def _summary(result: Result) -> list[str]:
    """Shown to the student at once, so it tells nothing of the concealed checks' scores."""
    lines = [wording.failure_notice(result), ""] if result.failure else []
    result = result.visible()
    lines.append(f"Visible checks: {wording.points(result.earned, result.max_score)} points.")
    lines += _concealed_points(result.problems)
    lines += filter(None, [result.refusal, *result.notes])
    if (first := first_to_fix(causes_of(result))) and not result.refusal:
        lines += ["", f"{telling.fix_first(first)}:", *telling.story(first)]
    for problem in result.problems:
        lines += ["", f"{problem.name} data: {problem.data}"] if problem.data else []
        lines += problem.notes
        lines += ["The end of what your code printed:", problem.printed] if problem.printed else []
    if result.written:
        lines += ["", "Marked separately, by course staff:", *wording.written_parts(result)]
    return lines


def _concealed_points(problems: list[ProblemResult]) -> Iterator[str]:
    if concealed := total(problem.unchecked_points for problem in problems):
        yield f"Another {concealed:g} points are concealed until grades are published."
    if blind := {each.name: each.blind_points for each in problems if each.blind_points}:
        parts = wording.listed([f"{points:g} in {name}" for name, points in blind.items()])
        yield (
            f"Of those, {total(blind.values()):g} are for answers that no visible check judges "
            f"beyond their form, so a pass does not mean that they are right: {parts}."
        )


def _output(check: CheckResult, causes: dict[str, Cause]) -> list[str]:
    """A cause's lead is visible if any of its checks is, so nothing visible rests on the others."""
    if check.passed or check.gradescope:  # a suite's entries stay as its tests wrote them
        return wording.feedback(check)
    cause = causes[check.id]
    if check is cause.lead:
        return [*telling.story(cause), *telling.rulings(check), *telling.how_to_debug(cause)]
    lead = _test(cause.problem, cause.lead)["name"]
    return [f'{telling.in_brief(check, cause)} See "{lead}".', *telling.rulings(check)]


def _tests(problem: ProblemResult, causes: dict[str, Cause]) -> Iterator[dict[str, Any]]:
    for check in problem.checks:
        output = _text(_output(check, causes))
        yield _test(problem, check) | {"output": output} | check.gradescope
    for page, output in enumerate(_exhibits(problem)):
        name = f"{problem.name}.figures{page or ''}"
        exhibit = CheckResult(name, "Your results (no points)", False, 0, 0, True)
        yield _test(problem, exhibit) | {"output": output, "output_format": "html"}


def _test(problem: ProblemResult, check: CheckResult) -> dict[str, Any]:
    return {
        "name": wording.printable(f"{problem.name}: {wording.check_title(check)}"),
        "score": check.score,
        "max_score": check.max_score,
        "status": "passed" if check.passed else "failed",
        "visibility": "after_published" if check.concealed else "visible",
        "tags": [problem.name],
        "extra_data": {"check": check.id} | ({"mistake": check.mistake} if check.mistake else {}),
    }


def _exhibits(problem: ProblemResult) -> list[str]:
    """The figures and pictures as HTML, in as many outputs as they need."""
    table = escape(wording.printable("\n".join(wording.figure_table(problem))))
    pieces = [f"<pre>{table}</pre>"] if table else []
    for picture in problem.pictures:
        caption = escape(picture.caption)
        pieces.append(
            f'<p>{caption}<br><img src="{wording.data_address(picture)}" alt="{caption}"></p>'
        )
    pages: list[str] = []
    for piece in pieces:
        if pages and len(pages[-1]) + len(piece) <= MAX_OUTPUT:
            pages[-1] += piece
        elif len(piece) <= MAX_OUTPUT:
            pages.append(piece)
    return pages


def _text(lines: list[str]) -> str:
    return wording.printable("\n".join(lines))[:MAX_OUTPUT]
