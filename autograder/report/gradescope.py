"""The report as Gradescope's results.json."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import fastjsonschema

from autograder.grading.result import CheckResult, ProblemResult, Result
from autograder.report import wording

MAX_OUTPUT = 100_000  # Gradescope cuts the middle out of anything longer, images included


def results_json(result: Result) -> str:
    return dumps(results_of(result))


def results_of(result: Result) -> dict[str, Any]:
    """If the grader failed, its `score` is provisional, and `extra_data` says so."""
    results = {
        "score": result.provisional_score,
        "output": _text(_summary(result)),
        "output_format": "text",  # the default would render students' text as HTML
        "stdout_visibility": "hidden",
        "extra_data": {"grader_fault": bool(result.failure)},
        "tests": [test for problem in result.problems for test in _tests(problem)],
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
    lines.append(f"Visible checks: {wording.points(*result.subtotal(concealed=False))} points.")
    if concealed := result.subtotal(concealed=True)[1]:
        lines.append(f"Another {concealed:g} points are concealed until grades are published.")
    lines += filter(None, [result.refusal, *result.notes])
    first = result.first_to_fix()
    if first and not first[1].concealed and not result.refusal:
        lines += [
            "",
            f"Fix first, in {first[0].name}: {first[1].title}",
            *wording.feedback(first[1]),
        ]
    for problem in result.problems:
        lines += ["", f"{problem.name} data: {problem.data}"] if problem.data else []
        lines += problem.notes
        lines += ["The end of what your code printed:", problem.printed] if problem.printed else []
    if result.written:
        lines += ["", "Marked separately, by course staff:", *wording.written_parts(result)]
    return lines


def _tests(problem: ProblemResult) -> Iterator[dict[str, Any]]:
    for check in problem.checks:
        yield _test(problem, check) | {"output": _text(wording.feedback(check))} | check.gradescope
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
