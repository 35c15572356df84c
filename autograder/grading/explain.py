"""Puts the way that a call ended into words for the student."""

import builtins

from autograder.grading.attempt import Attempt
from autograder.sandbox.protocol import Fault, Kind, Limits

_STORIES = {
    Kind.SYNTAX: "Syntax error{at}: {detail}.",
    Kind.NO_FUNCTION: "{file} does not define the function `{function}`.",
    Kind.UNWRITTEN: "{who} is not written yet: it raises NotImplementedError{at}. "
    "Replace that line with your code.",
    Kind.EXCEPTION: "{who} raised an error{at}: {detail}",
    Kind.REFUSED: "{who} was refused{at}: {detail}.",
    Kind.EXIT: "{who} ended the program{at} ({detail}). Return a value instead.",
    Kind.CRASH: "{who} crashed the interpreter{at} ({detail}).",
    Kind.MEMORY: "{who} ran out of memory{at}; a call may use {limits.memory_mb} MB. "
    "Keep large matrices sparse (scipy.sparse). {detail}",
    Kind.CPU: "{who} was stopped{at} at the time limit of {limits.cpu_seconds:g} CPU seconds. "
    "Look for an endless loop, or for work that numpy could do at once.",
    Kind.WALL: "{who} was still waiting{at} at the time limit ({limits.wall_seconds:g} seconds "
    "by the clock), and was stopped.",
    Kind.OUTPUT: "{who} printed or wrote over {limits.output_mb} MB of output, and was "
    "stopped{at}. "
    "Take the prints out of your loops.",
    Kind.PROCESSES: "{who} started over {limits.processes} child processes, and was stopped{at}.",
    Kind.RESULT: "{who} returned too large a result{at}: {detail}, where the limit is "
    "{limits.result_mb} MB. Check its shape.",
    Kind.DEADLINE: "{who} did not finish{at}: this problem's share of the grading time ran out. "
    "Look for an endless loop, or very slow code.",
    Kind.SKIPPED: "{who} was not run here, having hit the time limit on its two "
    "smallest inputs{at}.",
    Kind.GRADER: "The grader could not run {who}. This is not your fault; tell the course staff. "
    "{detail}",
}


def explain(fault: Fault, function: str, attempt: Attempt, concealed: bool) -> str:
    who = f"Importing {attempt.program.main.path.name}" if fault.importing else f"`{function}`"
    story = _story(fault, who, function, attempt, concealed)
    if fault.cause:
        cause = _story(fault.cause, "The code that should define it", function, attempt, concealed)
        story = f"{story.rstrip('.')}. {cause}"
    return story


def explain_skipped(fault: Fault, attempt: Attempt) -> str:
    """A note on a top-level statement that failed."""
    if fault.kind is Kind.EXIT:
        fault = Fault(Kind.REFUSED, "it would end the program", fault.place)
    story = _story(fault, "It", "", attempt, concealed=False)
    return f"Code outside your functions was skipped, which costs no points by itself. {story}"


def tell(
    kind: Kind,
    who: str,
    place: str,
    detail: str,
    limits: Limits,
    file: str = "",
    function: str = "",
) -> str:
    at = f" at {place}" if place else ""
    parts = {"who": who, "at": at, "detail": detail.rstrip("."), "file": file, "function": function}
    return _STORIES[kind].format(limits=limits, **parts).strip()


def _story(fault: Fault, who: str, function: str, attempt: Attempt, concealed: bool) -> str:
    story = tell(
        fault.kind,
        who=who,
        place=attempt.program.place(fault.place),
        detail=_without_input(fault) if concealed else fault.detail,
        limits=attempt.problem.course.limits,
        file=attempt.program.main.path.name,
        function=function,
    )
    if fault.detail.startswith("ModuleNotFoundError"):
        provided = attempt.problem.course.problems[attempt.problem.name].provides
        story += (
            ". That module is not offered for this problem. Use the libraries that the statement "
            f"lists{''.join(f', {name}' for name in provided)}, and upload any helper of your own."
        )
    elif fault.detail.startswith(("PermissionError", "FileNotFoundError")):
        story += (
            ". Graded code gets its data as arguments, and has only its current folder for files."
        )
    return story


def _without_input(fault: Fault) -> str:
    """Student code chooses the text of its errors, and could put a concealed input there."""
    name = fault.detail.partition(":")[0]
    known = fault.kind is Kind.EXCEPTION and hasattr(builtins, name)
    return f"{name + ', ' if known else ''}details withheld on a concealed input"
