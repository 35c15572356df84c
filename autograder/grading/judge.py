"""Applies a rubric to stored outcomes. No student code runs here."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from autograder.course.problem import Item, Problem
from autograder.errors import describe_course_fault
from autograder.grading.attempt import Attempt, Outcomes
from autograder.grading.explain import explain, explain_skipped
from autograder.grading.result import CheckResult, ProblemResult
from autograder.kit import Answer, Case, Failure, Figure
from autograder.kit.answer import Malformed
from autograder.kit.rubric import Reader
from autograder.sandbox.protocol import Kind

FINDINGS_SHOWN = 2
NOTES_SHOWN = 5
_PUBLISHED_ALONE = "Passing only on the assignment's own data earns no points."


class CallFailed(Failure):
    """The call gave no value to check."""

    grader_fault = False


@dataclass(frozen=True)
class _Miss:
    """A check's failure on one case."""

    case: Case
    message: str
    credit: float = 0
    like: list[str] = field(default_factory=list)
    checked: bool = False  # the values were reached, so the check's hint applies
    grader_fault: bool = False


def judge(attempt: Attempt, outcomes: Outcomes) -> ProblemResult:
    problem = attempt.problem
    visible = [attempt.outcome(job, outcomes) for job in attempt.jobs if not job.concealed]
    skipped = dict.fromkeys(fault for outcome in visible for fault in outcome.skipped)
    notes = [explain_skipped(fault, attempt) for fault in skipped][:NOTES_SHOWN]
    if attempt.program.main.path.name != f"{problem.name}.py":
        notes.insert(0, f"{attempt.program.main.path} was graded as {problem.name}.py.")
    with np.errstate(all="ignore"):
        checks = [_judge_item(item, attempt, outcomes) for item in problem.items]
        figures = _figures(attempt, outcomes)
    failed = any(not check.passed and not check.concealed for check in checks)
    # Those of a call that failed are the likeliest to help.
    printed = max(visible, key=lambda o: (bool(o.printed), bool(o.fault)), default=None)
    return ProblemResult(
        problem.name,
        problem.rubric.title,
        checks,
        _data_used(problem),
        notes,
        printed.printed if printed and failed else "",
        figures,
    )


def unattempted(problem: Problem, reason: str) -> ProblemResult:
    checks = [
        CheckResult(item.id, item.check.title, item.concealed, 0, item.points, False, [reason])
        for item in problem.items
    ]
    return ProblemResult(
        problem.name, problem.rubric.title, checks, _data_used(problem), unattempted=reason
    )


def answers(reader: Reader, case: Case, attempt: Attempt, outcomes: Outcomes) -> list[Answer]:
    """The arguments for `reader`. Raises CallFailed if one of its calls did."""
    found = []
    for label in reader.labels:
        function = case.calls[label].function
        outcome = attempt.outcome(attempt.job(case, label), outcomes)
        if fault := outcome.fault:
            seen = f"{function}: {'MemoryError: ' * (fault.kind is Kind.MEMORY)}{fault.detail}"
            mistakes = attempt.problem.rubric.mistakes.items()
            like = [name for name, m in mistakes if m.symptom and re.search(m.symptom, seen)]
            failure = CallFailed(explain(fault, function, attempt, case.concealed), like)
            failure.grader_fault = fault.kind is Kind.GRADER
            raise failure
        place = attempt.program.place(outcome.place)
        where = place and f"returned at {place}"
        found.append(Answer(outcome.value, f"the result of `{function}`", where))
    return found


def _judge_item(item: Item, attempt: Attempt, outcomes: Outcomes) -> CheckResult:
    misses = [miss for case in item.cases if (miss := _try_case(item, case, attempt, outcomes))]
    if not misses:
        return CheckResult(
            item.id, item.check.title, item.concealed, item.points, item.points, True
        )
    share = 1 - sum(1 - miss.credit for miss in misses) / len(item.cases)
    missed = [miss.case for miss in misses]
    passed = [case for case in item.cases if case not in missed]
    uncounted = passed if all(case.published for case in passed) else []
    share -= len(uncounted) / len(item.cases)
    mistake = _named_mistake(misses)
    if mistake:
        misses.sort(key=lambda miss: mistake not in miss.like)
    hint = item.check.hint if any(miss.checked for miss in misses) else ""
    return CheckResult(
        item.id,
        item.check.title,
        item.concealed,
        max(0, math.floor(item.points * share * 100 + 1e-9) / 100),  # a failure always costs
        item.points,
        False,
        [*_findings(misses, len(item.cases)), *[_PUBLISHED_ALONE] * bool(uncounted)],
        attempt.problem.rubric.mistakes[mistake].advice if mistake else hint,
        mistake,
        any(miss.grader_fault for miss in misses),
        [item.cases.index(case) for case in missed],
    )


def _try_case(item: Item, case: Case, attempt: Attempt, outcomes: Outcomes) -> _Miss | None:
    problem = attempt.problem
    try:
        verdict = item.check.function(case, *answers(item.check, case, attempt, outcomes))
        if verdict is None:
            return None
        fault = f"the check {item.id} returned a value; to fail, a check raises Failure"
    except Failure as failure:
        unknown = set(failure.like) - set(problem.rubric.mistakes)
        if not unknown:
            text = str(failure)
            return _Miss(
                case,
                text[0].upper() + text[1:] if isinstance(failure, Malformed) else text,
                failure.credit,
                failure.like,
                checked=not isinstance(failure, CallFailed | Malformed),
                grader_fault=isinstance(failure, CallFailed) and failure.grader_fault,
            )
        fault = f"checks/{problem.name}.py: the rubric lists no mistake {min(unknown)!r}"
    except Exception as error:
        fault = describe_course_fault(error, problem.course.root)
    message = f"The grader failed here. This is not your fault; tell the course staff. ({fault})"
    return _Miss(case, message, grader_fault=True)


def _named_mistake(misses: list[_Miss]) -> str | None:
    """The one mistake that explains most failures. A match on a single input may be chance."""
    votes = Counter(name for miss in misses for name in set(miss.like)).most_common(2)
    if not votes or (len(votes) == 2 and votes[0][1] == votes[1][1]):
        return None
    name, count = votes[0]
    return name if 2 * count > sum(miss.checked or bool(miss.like) for miss in misses) else None


def _findings(misses: list[_Miss], cases: int) -> Iterator[str]:
    by_message: dict[str, list[_Miss]] = {}
    for miss in misses:
        by_message.setdefault(miss.message, []).append(miss)
    for message, alike in list(by_message.items())[:FINDINGS_SHOWN]:
        yield message if len(alike) == cases else f"On {alike[0].case.title}: {message}"
    if cases > 1 and (len(misses) < cases or len(by_message) > FINDINGS_SHOWN):
        yield f"It fails on {len(misses)} of {cases} inputs."


@contextmanager
def left_out_if_it_fails(problem: Problem) -> Iterator[None]:
    """For figures and pictures, which carry no points and so must never cost a grade."""
    try:
        yield
    except Failure:
        pass  # the result cannot be read, and the checks say why
    except Exception as error:
        reason = describe_course_fault(error, problem.course.root)
        print(f"autograder: a figure or picture is left out: {reason!a}", file=sys.stderr)


def _figures(attempt: Attempt, outcomes: Outcomes) -> dict[str, list[Figure]]:
    figures: dict[str, list[Figure]] = {}
    for case in attempt.problem.cases:
        for maker in attempt.problem.rubric.figure_makers:
            with left_out_if_it_fails(attempt.problem):
                if not case.concealed and maker.applies_to(case):
                    for figure in maker.function(case, *answers(maker, case, attempt, outcomes)):
                        figures.setdefault(case.title, []).append(figure)
    return figures


def _data_used(problem: Problem) -> str:
    own = [name for name, generated in problem.generated.items() if not generated]
    made = [name for name, generated in problem.generated.items() if generated]
    parts = [f"the course's own {' and '.join(own)}"] if own else []
    if made:
        absent = " (not in the data folder)" if problem.course.data else ""
        parts.append(f"generated data in place of {' and '.join(made)}{absent}")
    return "; ".join(parts) or "generated"
