"""Traces a check's failures to the thing in the student's code that must be mended."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from autograder.grading import excerpts
from autograder.grading.attempt import Attempt
from autograder.grading.explain import builtin_error, in_brief
from autograder.grading.result import Flaw
from autograder.kit import Call, Case
from autograder.runtimes.seam import Program
from autograder.sandbox.protocol import Fault, Kind

# A limit stops a call at whichever line it has reached, so the line does not tell these apart.
_LIMITS = {
    Kind.CPU: "time",
    Kind.WALL: "time",
    Kind.SKIPPED: "time",
    Kind.MEMORY: "memory",
    Kind.OUTPUT: "output",
    Kind.PROCESSES: "processes",
}
_NOTHING_TO_RUN = (Kind.SYNTAX, Kind.NO_FUNCTION, Kind.UNWRITTEN)


@dataclass(frozen=True)
class Miss:
    """A check's failure on one case."""

    case: Case
    message: str
    credit: float = 0
    like: list[str] = field(default_factory=list)
    checked: bool = False  # the values were reached, so the check's hint applies
    not_run: str = ""
    fault: Fault | None = None
    function: str = ""  # the one with the fault


def commonest_first(misses: list[Miss], program: Program) -> list[Miss]:
    """Wrong values count as one way to fail, whatever they are."""
    ways = ["" if miss.checked else _key(miss, program) for miss in misses]
    ranks = [way for way, _ in Counter(ways).most_common()]
    order = sorted(range(len(misses)), key=lambda index: ranks.index(ways[index]))
    return [misses[index] for index in order]


def flaw_behind(misses: list[Miss], labels: list[str], attempt: Attempt) -> Flaw:
    """That of the first miss. `labels` name the calls that the check reads."""
    miss, program = misses[0], attempt.program
    key = _key(miss, program)
    calls = [miss.case.calls[label] for label in labels]
    if miss.fault:
        flaw = _of_fault(key, miss, miss.fault, program)
    elif miss.checked:
        summary = f"On {miss.case.title}: {miss.message}"
        flaw = in_functions(key, summary, [call.function for call in calls], program)
    else:
        flaw = _of_malformed(key, miss.message, calls, attempt)
    faults = [each for miss in misses if miss.fault for each in (miss.fault, miss.fault.cause)]
    details = [each.detail.rstrip(".") for each in faults if each and not miss.case.concealed]
    return replace(flaw, quoted=[text for text in dict.fromkeys(details) if "`" in text])


def as_mistake(flaw: Flaw, key: str, advice: str) -> Flaw:
    """A fault keeps its summary, which has the line."""
    summary = f"Likely mistake: {first_sentence(advice)}" if flaw.in_values else flaw.summary
    return replace(flaw, key=key, summary=summary)


def in_functions(key: str, summary: str, functions: list[str], program: Program) -> Flaw:
    """For wrong values, which point to no line."""
    found = {name: excerpts.of_function(name, program) for name in functions}
    names = [
        f"`{name}` at {own[0].place}" if own else f"`{name}` of {program.file_name}"
        for name, own in found.items()
    ]
    return Flaw(
        key,
        summary,
        where=f"Look in {', and '.join(names)}.",
        excerpts=[excerpt for own in found.values() for excerpt in own],
        in_values=True,
        can_run=True,
    )


def first_sentence(text: str) -> str:
    return re.split(r"(?<=\.) (?=[A-Z`])|\n", text, maxsplit=1)[0]


def _of_fault(key: str, miss: Miss, fault: Fault, program: Program) -> Flaw:
    root = fault.cause or fault
    return Flaw(
        key,
        in_brief(fault, miss.function, program, miss.case.concealed),
        excerpts=excerpts.around(root.place, program)
        or excerpts.of_function(miss.function, program),
        can_run=fault.kind not in _NOTHING_TO_RUN and root.kind not in _NOTHING_TO_RUN,
        costs_all=fault.importing and fault.kind is Kind.SYNTAX,
    )


def _of_malformed(key: str, message: str, calls: list[Call], attempt: Attempt) -> Flaw:
    """The message names the function and its `return`, unless the rubric read the value itself."""
    for call in calls:
        returned = excerpts.around(attempt.output(call).place, attempt.program)
        if returned and f"{returned[0].place})" in message:
            return Flaw(key, message, excerpts=returned, can_run=True)
    flaw = in_functions(key, message, [call.function for call in calls], attempt.program)
    return replace(flaw, in_values=False)


def _key(miss: Miss, program: Program) -> str:
    file = program.file_name
    if miss.checked:  # checks that share a test make the same complaint of the same input
        return f"{file} {miss.case.title} {miss.message}"
    if not miss.fault:  # the sizes in a malformed result vary with the input
        return f"{file} {re.sub(r'[0-9]+', '', miss.message.partition(';')[0])}"
    fault = miss.fault.cause or miss.fault
    call = f"{file} {'' if fault.importing else miss.function}"
    if fault.kind in _LIMITS:
        return f"{_LIMITS[fault.kind]} {call}"
    return f"{fault.kind.value} {builtin_error(fault)} {program.place(fault.place) or call}"
