"""What every kind of report says in the same words."""

import base64
import re

from autograder.grading.result import (
    OUT_OF_TIME,
    CheckResult,
    Picture,
    ProblemResult,
    Result,
    total,
)
from autograder.report.figures import differs

# Control characters, marks that reorder text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def points(score: float | None, max_score: float) -> str:
    return f"no score, out of {max_score:g}" if score is None else f"{score:g} of {max_score:g}"


def mark(check: CheckResult) -> str:
    if check.not_run:
        return "not run"
    return "pass" if check.passed else "fail"


def check_points(check: CheckResult) -> str:
    return f"?/{check.max_score:g}" if check.not_run else f"{check.score:g}/{check.max_score:g}"


def failure_notice(result: Result) -> str:
    """For students. The details stay with each check, since they may be of a concealed input."""
    if result.failure == OUT_OF_TIME:
        return (
            "The grading time ran out before every check had run, so this is not a final score. "
            "Look for an endless loop or very slow code, and submit again. If your code is within "
            "its limits, ask the course staff to grade it without the time limit."
        )
    return (
        "The grader itself failed on some checks, so this is not a final score. This is not your "
        "fault. Please tell the course staff."
    )


def check_title(check: CheckResult) -> str:
    return (
        f"{check.title} (concealed inputs)"
        if check.concealed and not check.gradescope
        else check.title
    )


def advice(check: CheckResult) -> list[str]:
    label = "Likely mistake" if check.mistake else "Hint"
    return [f"{label}: {check.advice}"] if check.advice else []


def feedback(check: CheckResult) -> list[str]:
    return [*check.findings, *advice(check)]


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def passes(problem: ProblemResult) -> str:
    passed = sum(check.passed for check in problem.checks)
    text = f"{passed} of {len(problem.checks)} checks pass."
    if not problem.unchecked_points:
        return text
    share = f"{problem.unchecked_points:g} of its {count(problem.full_points, 'point')}"
    return f"{text} Not checked here: {share}{unchecked_kinds([problem])}."


def total_line(result: Result) -> str:
    text = f"Total: {points(result.score, result.max_score)}"
    if unchecked := total(problem.unchecked_points for problem in result.problems):
        more = f"another {count(unchecked, 'point')}{unchecked_kinds(result.problems)}"
        return f"{text} on the visible checks. Not checked here: {more}."
    return text


def unchecked_kinds(problems: list[ProblemResult]) -> str:
    """Passing a visible check is evidence for its concealed share, and none for blind points."""
    blind = total(problem.blind_points for problem in problems)
    share = total([*(problem.unchecked_points for problem in problems), -blind])
    unjudged = "for answers that no visible check judges beyond their form"
    repeated = "for the same checks on concealed inputs"
    if blind and share:
        return f" ({blind:g} {unjudged}, and {share:g} {repeated})"
    return f", {unjudged if blind else repeated}"


def figure_table(problem: ProblemResult) -> list[str]:
    rows = []
    for title, figures in problem.figures.items():
        rows.append((title, "yours", "expected"))
        for figure in figures:
            flag = "  <-- differs" if differs(figure) else ""
            rows.append((f"  {figure.label}", figure.yours, figure.expected + flag))
    widths = [max((len(row[column]) for row in rows), default=0) for column in range(2)]
    table = [f"{label:<{widths[0]}}  {yours:>{widths[1]}}  {right}" for label, yours, right in rows]
    return [*table, *figure_remark(problem)]


def figure_remark(problem: ProblemResult) -> list[str]:
    """A right solution's figures can differ too, as when its solver stops early."""
    any_differs = any(differs(figure) for rows in problem.figures.values() for figure in rows)
    return ["A figure that differs costs no points by itself."] if any_differs else []


def written_parts(result: Result) -> list[str]:
    return [
        f"{part.part} {part.title} ({part.points:g} {'bonus points' if part.bonus else 'points'})"
        for part in result.written
    ]


def data_address(picture: Picture) -> str:
    return "data:image/png;base64," + base64.b64encode(picture.png).decode()
