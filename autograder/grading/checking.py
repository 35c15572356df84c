"""Applies one check to the outputs of its cases."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.grading.attempt import Attempt
from autograder.grading.explain import explain, function_at_fault
from autograder.grading.flaws import Miss, as_mistake, commonest_first, flaw_behind
from autograder.grading.problem import Item, Problem
from autograder.grading.result import GRADER_FAILED, OUT_OF_TIME, CheckResult
from autograder.kit import Answer, Case, Failure
from autograder.kit.answer import Malformed
from autograder.kit.rubric import Reader
from autograder.sandbox.protocol import Fault, Kind

FINDINGS_SHOWN = 2
_PUBLISHED_ALONE = "Passing only on the assignment's own data earns no points."


class CallFailed(Failure):
    """The call gave no value to check."""

    def __init__(self, message: str, like: list[str], fault: Fault, function: str) -> None:
        super().__init__(message, like)
        self.fault, self.function = fault, function


@dataclass(frozen=True)
class Checked:
    item: Item
    result: CheckResult
    credits: list[float]  # the share of its points that each case earned


def answers(reader: Reader, case: Case, problem: Problem, attempt: Attempt) -> list[Answer]:
    """The arguments for `reader`. Raises CallFailed if one of its calls did."""
    found = []
    for label in reader.labels:
        call = case.calls[label]
        output = attempt.output(call)
        if fault := output.fault:
            function = function_at_fault(fault, call.function, problem.functions, attempt.program)
            story = explain(fault, function, attempt, case.concealed)
            raise CallFailed(story, _symptoms(fault, call.function, problem), fault, function)
        place = attempt.program.place(output.place)
        where = place and f"returned at {place}"
        found.append(Answer(attempt.value(call), f"the result of `{call.function}`", where))
    return found


def apply_check(item: Item, problem: Problem, attempt: Attempt) -> Checked:
    tried = [_try_case(item, case, problem, attempt) for case in item.cases]
    credits = [miss.credit if miss else 1.0 for miss in tried]
    misses = [miss for miss in tried if miss]
    if not misses:
        result = CheckResult(
            item.id, item.check.title, item.concealed, item.points, item.points, passed=True
        )
        return Checked(item, result, credits)

    misses = commonest_first(misses, attempt.program)
    mistake = _named_mistake(misses)
    misses.sort(key=lambda miss: (not miss.not_run, mistake not in miss.like))
    flaw = flaw_behind(misses, item.check.labels, attempt)
    if mistake:
        advice = problem.rubric.mistakes[mistake].advice
        flaw = as_mistake(flaw, f"{problem.name} {mistake}", advice)
    else:
        advice = item.check.hint if any(miss.checked for miss in misses) else ""
    passed = [case for case, miss in zip(item.cases, tried, strict=True) if not miss]
    is_published_alone = bool(passed) and all(case.published for case in passed)
    if is_published_alone:
        credits = [miss.credit if miss else 0 for miss in tried]
    share = sum(credits) / len(credits)
    result = CheckResult(
        item.id,
        item.check.title,
        item.concealed,
        score=math.floor(item.points * share * 100 + 1e-9) / 100,  # a failure always costs
        max_score=item.points,
        passed=False,
        findings=list(_findings(misses, len(item.cases))),
        advice=advice,
        mistake=mistake,
        not_run=misses[0].not_run,
        failed_on=[index for index, miss in enumerate(tried) if miss],
        flaw=None if misses[0].not_run else flaw,
    )
    if is_published_alone:
        result = result.with_ruling(_PUBLISHED_ALONE)
    return Checked(item, result, credits)


def reason_not_run(fault: Fault | None) -> str:
    """Empty unless the fault is the grader's."""
    if not fault or not fault.is_ours:
        return ""
    return OUT_OF_TIME if fault.kind is Kind.UNFINISHED else f"{GRADER_FAILED}: {fault.detail}"


def _symptoms(fault: Fault, function: str, problem: Problem) -> list[str]:
    """The known mistakes that the text of this fault points to."""
    if fault.is_ours:
        return []
    kind = "MemoryError: " if fault.kind is Kind.MEMORY else ""
    text = f"{function}: {kind}{fault.detail}"
    mistakes = problem.rubric.mistakes.items()
    return [name for name, each in mistakes if each.symptom and re.search(each.symptom, text)]


def _try_case(item: Item, case: Case, problem: Problem, attempt: Attempt) -> Miss | None:
    try:
        returned = item.check.function(case, *answers(item.check, case, problem, attempt))
    except CallFailed as failure:
        return Miss(
            case,
            str(failure),
            like=failure.like,
            not_run=reason_not_run(failure.fault),
            fault=failure.fault,
            function=failure.function,
        )
    except Failure as failure:
        if unknown := set(failure.like) - set(problem.rubric.mistakes):
            slip = f"checks/{problem.name}.py: the rubric lists no mistake {min(unknown)!r}"
            return _broken_check(case, slip)
        text, malformed = str(failure), isinstance(failure, Malformed)
        text = text[0].upper() + text[1:] if malformed else text
        return Miss(case, text, failure.credit, failure.like, checked=not malformed)
    except Exception as error:
        return _broken_check(case, problem.code.describe(error))
    if returned is not None:
        slip = f"the check {item.id} returned a value; to fail, a check raises Failure"
        return _broken_check(case, slip)
    return None


def _broken_check(case: Case, cause: str) -> Miss:
    message = f"The grader failed here. This is not your fault; tell the course staff. ({cause})"
    return Miss(case, message, not_run=f"{GRADER_FAILED}: {cause}")


def _named_mistake(misses: list[Miss]) -> str | None:
    """The one mistake that explains most failures. A match on a single input may be chance."""
    votes = Counter(name for miss in misses for name in set(miss.like)).most_common(2)
    if not votes or (len(votes) == 2 and votes[0][1] == votes[1][1]):
        return None
    name, count = votes[0]
    return name if 2 * count > sum(miss.checked or bool(miss.like) for miss in misses) else None


def _findings(misses: list[Miss], cases: int) -> Iterator[str]:
    by_message: dict[str, list[Miss]] = {}
    for miss in misses:
        by_message.setdefault(miss.message, []).append(miss)
    for message, alike in list(by_message.items())[:FINDINGS_SHOWN]:
        yield message if len(alike) == cases else f"On {alike[0].case.title}: {message}"
    if cases > 1 and (len(misses) < cases or len(by_message) > FINDINGS_SHOWN):
        yield f"It fails on {len(misses)} of {cases} inputs."
