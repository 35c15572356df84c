"""Puts the way that a call ended into words for the student."""

import builtins

from autograder.grading.attempt import Attempt
from autograder.runtimes.seam import Program
from autograder.runtimes.stories import tell, tell_briefly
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
        story = f"{_ended(story)} {cause}"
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
    if advice:
        return f"{_ended(story)} {advice}"
    return _ended(story) if story.endswith(("?.", "!.")) else story


def _ended(story: str) -> str:
    """With one closing mark. An error's own text may end in one, as "Did you mean...?" does."""
    story = story.rstrip(".")
    return story if story.endswith(("?", "!")) else f"{story}."


def in_brief(fault: Fault, function: str, program: Program, concealed: bool) -> str:
    """The kind of fault and its place."""
    root = fault.cause or fault
    error = builtin_error(root) if concealed else root.detail.partition(":")[0]
    is_in_call = not (fault.importing or fault.cause)
    place = program.place(root.place)
    return tell_briefly(root.kind, place, error, program.file_name, function, is_in_call)


def function_at_fault(fault: Fault, called: str, graded: list[str], program: Program) -> str:
    """A function that is written may call one that is not."""
    if fault.kind is not Kind.UNWRITTEN or not fault.place:
        return called
    file, line = fault.place
    places = {name: program.definition(name) for name in graded}
    above = {name: at[1] for name, at in places.items() if at and at[0] == file and at[1] <= line}
    return max(above, key=above.__getitem__, default=called)


def builtin_error(fault: Fault) -> str:
    """The name of the exception, unless student code could have chosen it."""
    name = fault.detail.partition(":")[0]
    return name if fault.kind is Kind.EXCEPTION and hasattr(builtins, name) else ""


def _without_input(fault: Fault) -> str:
    """Student code chooses the text of its errors, and could put a concealed input there."""
    return ", ".join(filter(None, [builtin_error(fault), "details withheld on a concealed input"]))
