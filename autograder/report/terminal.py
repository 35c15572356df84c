"""The report in a terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator

from autograder.grading.result import CheckResult, ProblemResult, Result
from autograder.report import wording

_BOLD, _DIM, _RED, _GREEN = "1", "2", "31", "32"
Line = tuple[str, str]  # a style and a text


def print_report(result: Result) -> None:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    lines = ((style, wording.printable(text)) for style, text in _lines(result))
    print("\n".join(f"\x1b[{s}m{text}\x1b[0m" if coloured and s else text for s, text in lines))


def _lines(result: Result) -> Iterator[Line]:
    yield _BOLD, result.title
    if result.refusal:
        yield from _wrapped(result.refusal, 0, _RED)
    else:
        for problem in result.problems:
            yield from _problem(problem)
    if result.written:
        yield "", ""
        yield _BOLD, "Marked separately, by course staff"
        yield from (("", f"  {part}") for part in wording.written_parts(result))
    yield "", ""
    if (first := result.first_to_fix()) and not result.refusal:
        yield "", f"Fix first, in {first[0].name}: {wording.check_title(first[1])}"
    for note in result.notes:
        yield from _wrapped(note, 0)
    if result.failure:
        yield from _wrapped(wording.failure_notice(result), 0, _RED)
    yield _BOLD, f"Total: {wording.points(result.score, result.max_score)}"


def _problem(problem: ProblemResult) -> Iterator[Line]:
    yield "", ""
    score = wording.points(problem.score, problem.max_score)
    yield _BOLD, f"{problem.name}: {score}    {problem.title}"
    if problem.data:
        yield _DIM, f"  Data: {problem.data}"
    for note in problem.notes:
        yield from _wrapped(f"Note: {note}", 2)
    yield from _checks(problem.checks)
    if problem.figures:
        yield "", ""
        yield from (("", f"  {row}") for row in wording.figure_table(problem))
    if problem.printed:
        yield "", "  The end of what your code printed:"
        yield from ((_DIM, f"  | {line}") for line in problem.printed.rstrip().split("\n")[-8:])


def _checks(checks: list[CheckResult]) -> Iterator[Line]:
    failed = [check for check in checks if not check.passed]
    if len(failed) == len(checks) > 1 and len({tuple(check.findings) for check in failed}) == 1:
        for paragraph in wording.feedback(failed[0]):  # one cause, so say it once
            yield from _wrapped(paragraph, 2, _RED)
        return
    yield _GREEN, f"  {len(checks) - len(failed)} of {len(checks)} checks pass."
    told: list[list[str]] = []
    for check in failed:
        title = wording.check_title(check)
        yield _RED, f"  {wording.mark(check).upper()} {wording.check_points(check)}  {title}"
        feedback = wording.feedback(check)
        for paragraph in ["As above."] if feedback in told else feedback:
            yield from _wrapped(paragraph, 7)
        told.append(feedback)


def _wrapped(text: str, indent: int, style: str = "") -> Iterator[Line]:
    # Only a real terminal needs wrapping; in a pipe, whole sentences are easier to search.
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    for paragraph in text.split("\n"):
        for line in textwrap.wrap(paragraph, max(width - indent, 20), break_on_hyphens=False):
            yield style, " " * indent + line
