"""Puts the way that a call ended into words for the student."""

import builtins

from autograder.grading.attempt import Attempt
from autograder.runtimes.stories import tell
from autograder.sandbox.protocol import Fault, Kind


def explain(fault: Fault, function: str, attempt: Attempt, concealed: bool) -> str:
    who = f"`{function}`"
    if fault.importing and not fault.is_ours:
        who = f"Importing {attempt.program.file_name}"
    story = story_of(fault, who, function, attempt, concealed)
    if fault.cause:
        cause = story_of(
            fault.cause, "The code that should define it", function, attempt, concealed
        )
        story = f"{story.rstrip('.')}. {cause}"
    return story


def story_of(fault: Fault, who: str, function: str, attempt: Attempt, concealed: bool) -> str:
    story = tell(
        fault.kind,
        who=who,
        place=attempt.program.place(fault.place),
        detail=_without_input(fault) if concealed and not fault.is_ours else fault.detail,
        limits=attempt.limits,
        file=attempt.program.file_name,
        function=function,
    )
    advice = attempt.program.advice(fault)
    return f"{story.rstrip('.')}. {advice}" if advice else story


def _without_input(fault: Fault) -> str:
    """Student code chooses the text of its errors, and could put a concealed input there."""
    name = fault.detail.partition(":")[0]
    known = fault.kind is Kind.EXCEPTION and hasattr(builtins, name)
    return f"{name + ', ' if known else ''}details withheld on a concealed input"
