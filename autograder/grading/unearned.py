"""Takes back the points for answers that were stored or constant, and not worked out.

Students have the visible inputs with their answers, so those prove something only if the same code
does as well on an input that they lack. The points come off the concealed line of the check, since
the visible line must tell nothing about concealed results.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograder.grading.attempt import Attempt
from autograder.grading.checking import Checked
from autograder.grading.flaws import in_functions
from autograder.grading.result import CheckResult
from autograder.kit import Call

LUCK = 0.05  # of a problem's points: a wrong answer can be near enough by chance
_FEWEST_CALLS = 2  # that must give one value, for it to be a constant
_PARTS_SEEN = 10
_CONSTANT = "`{function}` gives the same result whatever its input, which earns no points."
_UNPROVEN = (
    "Your code does better on the visible inputs, whose answers you were given, than on any "
    "concealed one. So {points:g} of this check's visible points do not stand, and come off here."
)


def without_unearned(checks: list[Checked], attempt: Attempt, points: float) -> list[CheckResult]:
    if any(each.result.not_run for each in checks):
        return [each.result for each in checks]
    constant = _constant_functions(checks, attempt)
    checks = [_unless_constant(each, constant, attempt) for each in checks]
    concealed = [each for each in checks if each.item.concealed]
    working = {name for each in concealed if 1 in each.credits for name in _functions(each)}
    visible = {each.item.check: each for each in checks if not each.item.concealed}
    taken = {
        each.item.id: unproven
        for each in concealed
        if each.item.check in visible
        and (unproven := _unproven(visible[each.item.check], each, working))
        and not _is_plainly_honest(visible[each.item.check], each, attempt)
    }
    if sum(taken.values()) < LUCK * points:
        taken = {}
    return [_less(each.result, taken.get(each.item.id, 0)) for each in checks]


def _constant_functions(checks: list[Checked], attempt: Attempt) -> set[str]:
    """Those that give one value on all concealed inputs, which is wrong on some."""
    failing = [each for each in checks if each.item.concealed and not each.result.passed]
    suspects = {name for each in failing if len(names := _functions(each)) == 1 for name in names}
    constant = set()
    for function in suspects:
        calls = {
            call.digest: (call, each.item.concealed)
            for each in checks
            for call in _calls(each)
            if call.function == function
        }
        compared = [call for call, concealed in calls.values() if concealed]
        if len(compared) < _FEWEST_CALLS:
            continue
        if _is_one_of_few(attempt.value(compared[0])):  # honest work gives such runs by chance
            compared = [call for call, _ in calls.values()]
        values = set(map(attempt.value_digest, compared))
        if len(values) == 1 and values != {""}:
            constant.add(function)
    return constant


def _is_one_of_few(value: object) -> bool:
    if isinstance(value, list):
        return len(value) < 3 and all(map(_is_one_of_few, value))
    is_round = isinstance(value, float) and value.is_integer()
    return value is None or isinstance(value, int | str) or is_round


def _unless_constant(checked: Checked, constant: set[str], attempt: Attempt) -> Checked:
    functions = constant & _functions(checked)
    if not (functions and checked.item.concealed and checked.result.score):
        return checked
    ruling = _CONSTANT.format(function=min(functions))
    flaw = checked.result.flaw or in_functions(ruling, ruling, [min(functions)], attempt.program)
    result = replace(checked.result.with_ruling(ruling), score=0, passed=False, flaw=flaw)
    return Checked(checked.item, result, [0] * len(checked.credits))


def _is_plainly_honest(visible: Checked, concealed: Checked, attempt: Attempt) -> bool:
    """Code that is right on some inputs can miss every concealed one by chance.

    A table would have all of the visible answers, or else those that reports showed, written out.
    """
    if len(set(visible.credits)) == 1:
        return False
    best = max(visible.credits)
    passing = [
        case.calls[label]
        for case, credit in zip(visible.item.cases, visible.credits, strict=True)
        for label in visible.item.check.labels
        if credit == best and not attempt.output(case.calls[label]).fault
    ]
    if set(map(attempt.value_digest, passing)) & set(map(attempt.value_digest, _calls(concealed))):
        return False  # one answer for all
    parts = (part for call in passing for part in _parts(attempt.value(call)))
    return not any(map(attempt.program.could_hold, parts))


def _parts(value: object) -> Iterator[list[float]]:
    """The first numbers of each array or field in it. A text has none."""
    if isinstance(value, dict | list | tuple):
        for part in list(value.values() if isinstance(value, dict) else value)[:_PARTS_SEEN]:
            yield from _parts(part)
    else:
        array = np.asarray(value)
        yield array.ravel()[:_PARTS_SEEN].tolist() if array.dtype.kind in "biuf" else []


def _unproven(visible: Checked, concealed: Checked, working: set[str]) -> float:
    """The visible points beyond what the best concealed input bears out, if they are suspect.

    They are if most visible inputs did better, or if the functions pass no concealed check at all.
    """
    best = max(concealed.credits)
    excess = sum(max(credit - best, 0) for credit in visible.credits) / len(visible.credits)
    if excess > (1 - best) / 2 or working.isdisjoint(_functions(concealed)):
        return min(round(excess * visible.item.points, 2), visible.result.score)
    return 0


def _calls(checked: Checked) -> list[Call]:
    return [case.calls[label] for case in checked.item.cases for label in checked.item.check.labels]


def _functions(checked: Checked) -> set[str]:
    return {call.function for call in _calls(checked)}


def _less(result: CheckResult, points: float) -> CheckResult:
    if not points:
        return result
    ruled = result.with_ruling(_UNPROVEN.format(points=points))
    return replace(ruled, score=round(result.score - points, 2))
