"""How every kind of report tells a cause."""

from typing import NamedTuple

from autograder.grading.causes import Cause, flaw_of
from autograder.grading.result import CheckResult, ProblemResult
from autograder.report import wording

TO_DEBUG = "To repeat it in a debugger:"


class Row(NamedTuple):
    """A line in the list of the checks that a cause fails."""

    mark: str
    points: str
    title: str
    rulings: list[str]


def fix_first(cause: Cause) -> str:
    place = f", in {cause.problem.name}" if len(cause.problems) == 1 else ""
    return f"Fix first{place} ({_stake(cause)})"


def headline(cause: Cause) -> str:
    if len(_reasons(cause)) > 1:
        return f"{wording.listed([f'{each.name}.py' for each in cause.problems])} are missing."
    return in_brief(cause.lead, cause)


def in_brief(check: CheckResult, cause: Cause) -> str:
    """Wrong values may come from another function than the check's own, so the lead says where."""
    flaw = flaw_of(check)
    where = flaw.where and (cause.flaw.where or flaw.where)
    return f"{flaw.summary} {where}".strip()


def rulings(check: CheckResult) -> list[str]:
    """Less any that is itself the cause."""
    return [ruling for ruling in check.rulings if ruling != flaw_of(check).summary]


def story(cause: Cause) -> list[str]:
    """Its first paragraph says what is wrong."""
    if len(reasons := _reasons(cause)) > 1:
        return [headline(cause), *reasons]
    lead = cause.lead
    findings = [each for each in lead.findings if each not in lead.rulings] or [cause.flaw.summary]
    advice = wording.advice(lead)
    told = [*advice, *findings] if lead.mistake else [*findings, *advice]
    return [*told, cause.flaw.where] if cause.flaw.where else told


def told_elsewhere(cause: Cause) -> str:
    return f"{headline(cause)} See {cause.problem.name}."


def debug_command(cause: Cause) -> str:
    """Empty unless the student has both the input and code to run on it."""
    lead = cause.lead
    return (
        f"python3 check.py --debug {lead.id}" if cause.flaw.can_run and not lead.concealed else ""
    )


def how_to_debug(cause: Cause) -> list[str]:
    command = debug_command(cause)
    return [f"{TO_DEBUG} {command}"] if command else []


def rows(cause: Cause, problem: ProblemResult) -> list[Row]:
    """A check's visible and concealed sides share a row."""
    checks = cause.checks_in(problem)
    if len(checks) == len(problem.checks) > 2 and not any(c.score or c.rulings for c in checks):
        score = "?" if cause.lead.not_run else "0"
        points = f"{score}/{problem.max_score:g}"
        return [Row(wording.mark(cause.lead), points, f"All {len(checks)} checks", [])]
    concealed = {check.id: check for check in checks if check.concealed}
    pairs = {c.id: concealed[c.concealed_id] for c in checks if c.concealed_id in concealed}
    return [_row(check, pairs.get(check.id)) for check in checks if check not in pairs.values()]


def other_measurements(cause: Cause, problem: ProblemResult) -> list[CheckResult]:
    """The checks whose findings add to the story. Those of a fault would only repeat it."""
    checks = cause.checks_in(problem)
    return [c for c in checks if flaw_of(c).in_values and c.findings != cause.lead.findings]


def _row(check: CheckResult, concealed: CheckResult | None) -> Row:
    title, own = wording.check_title(check), rulings(check)
    if concealed:
        title += f" (and {wording.check_points(concealed)} on concealed inputs)"
        own += [ruling for ruling in rulings(concealed) if ruling not in own]
    return Row(wording.mark(check), wording.check_points(check), title, own)


def _reasons(cause: Cause) -> list[str]:
    """Why its problems have no code."""
    return list(dict.fromkeys(each.unattempted for each in cause.problems if each.unattempted))


def _stake(cause: Cause) -> str:
    if cause.costs_all or not any(problem.unchecked_points for problem in cause.problems):
        return wording.count(cause.points, "point")
    if not cause.points:
        return "concealed points are at stake"
    return wording.count(cause.points, "visible point")
