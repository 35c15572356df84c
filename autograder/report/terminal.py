"""The report in a terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator

from autograder.grading.causes import Cause, causes_of, costliest_first, first_to_fix
from autograder.grading.result import ProblemResult, Result
from autograder.report import telling, wording

_BOLD, _DIM, _RED, _GREEN = "1", "2", "31", "32"
Line = tuple[str, str]  # a style and a text


def print_report(result: Result) -> None:
    coloured = not os.environ.get("NO_COLOR") and _takes_escape_codes()
    lines = ((style, wording.printable(text)) for style, text in _lines(costliest_first(result)))
    print("\n".join(f"\x1b[{s}m{text}\x1b[0m" if coloured and s else text for s, text in lines))


def clear_screen() -> None:
    """Does nothing where the output is not a terminal that can be cleared."""
    if _takes_escape_codes():
        print("\x1b[H\x1b[2J", end="")


def _takes_escape_codes() -> bool:
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        try:
            from colorama import just_fix_windows_console
        except ImportError:
            return False
        just_fix_windows_console()
    return True


def _lines(result: Result) -> Iterator[Line]:
    causes = causes_of(result)
    yield _BOLD, result.title
    if result.refusal:
        yield from _wrapped(result.refusal, 0, _RED)
    else:
        for problem in result.problems:
            yield from _problem(problem, causes)
    if result.written:
        yield "", ""
        yield _BOLD, "Marked separately, by course staff"
        yield from (("", f"  {part}") for part in wording.written_parts(result))
    yield "", ""
    if (first := first_to_fix(causes)) and not result.refusal:
        yield from _wrapped(f"{telling.fix_first(first)}: {telling.headline(first)}", 0, _RED)
    for note in result.notes:
        yield from _wrapped(note, 0)
    if result.failure:
        yield from _wrapped(wording.failure_notice(result), 0, _RED)
    yield from _wrapped(wording.total_line(result), 0, _BOLD)


def _problem(problem: ProblemResult, causes: list[Cause]) -> Iterator[Line]:
    yield "", ""
    score = wording.points(problem.score, problem.max_score)
    yield _BOLD, f"{problem.name}: {score}    {problem.title}"
    if problem.data:
        yield _DIM, f"  Data: {problem.data}"
    for note in problem.notes:
        yield from _wrapped(f"Note: {note}", 2)
    own = [cause for cause in causes if cause.checks_in(problem)]
    is_in_doubt = problem.unchecked_points and problem.blind_points
    yield from _wrapped(wording.passes(problem), 2, "" if own or is_in_doubt else _GREEN)
    for cause in own:
        yield from _cause(cause, problem)
    if problem.figures:
        yield "", ""
        yield from (("", f"  {row}") for row in wording.figure_table(problem))
    if problem.printed:
        yield "", "  The end of what your code printed:"
        yield from ((_DIM, f"  | {line}") for line in problem.printed.rstrip().split("\n")[-8:])


def _cause(cause: Cause, problem: ProblemResult) -> Iterator[Line]:
    yield "", ""
    is_told_here = cause.problem is problem
    opening, *rest = telling.story(cause) if is_told_here else [telling.told_elsewhere(cause)]
    yield from _wrapped(opening, 2, _RED)
    for paragraph in rest:
        yield from _wrapped(paragraph, 2)
    for row in telling.rows(cause, problem):
        yield "", f"    {row.mark.upper()} {row.points}  {row.title}"
        for ruling in row.rulings:
            yield from _wrapped(ruling, 9)
    if is_told_here:
        yield from ((_DIM, f"  {line}") for line in telling.how_to_debug(cause))


def _wrapped(text: str, indent: int, style: str = "") -> Iterator[Line]:
    # Only a real terminal needs wrapping; in a pipe, whole sentences are easier to search.
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
    for paragraph in text.split("\n"):
        for line in textwrap.wrap(paragraph, max(width - indent, 20), break_on_hyphens=False):
            yield style, " " * indent + line
