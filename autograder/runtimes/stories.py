"""Words for each way in which a call can end, whatever its language."""

from autograder.limits import Limits
from autograder.sandbox.protocol import Kind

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
    Kind.SKIPPED: "{who} hit the time limit on its two smallest inputs, and finished no other in a "
    "brief try, so it was stopped{at}. Look for an endless loop.",
    Kind.UNFINISHED: "{who} did not finish: this problem's share of the grading time ran out, so "
    "this has no score yet.",
    Kind.GRADER: "The grader could not run {who}: {detail}. This is not your fault; tell the "
    "course staff.",
}
_IN_BRIEF = {
    Kind.SYNTAX: "Syntax error{at}.",
    Kind.NO_FUNCTION: "{file} does not define the function `{function}`.",
    Kind.UNWRITTEN: "`{function}` is not written yet{at}.",
    Kind.EXCEPTION: "{error}{at}{during}.",
    Kind.REFUSED: "Refused{at}{during}{aside}.",
    Kind.EXIT: "The program was ended{at}{during}{aside}.",
    Kind.CRASH: "The interpreter crashed{at}{during}{aside}.",
    Kind.MEMORY: "Out of memory{at}{during}.",
    Kind.CPU: "Stopped by the time limit{at}{during}.",
    Kind.WALL: "Still waiting at the time limit{at}{during}.",
    Kind.OUTPUT: "Too much output{at}{during}.",
    Kind.PROCESSES: "Too many child processes{at}{during}.",
    Kind.RESULT: "Too large a result{at}{during}.",
    Kind.SKIPPED: "Stopped by the time limit in a brief try{at}{during}.",
    Kind.UNFINISHED: "The grading time ran out{during}.",
    Kind.GRADER: "The grader itself failed{during}.",
}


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


def tell_briefly(
    kind: Kind, place: str, error: str, file: str, function: str, is_in_call: bool
) -> str:
    return _IN_BRIEF[kind].format(
        at=f" at {place}" if place else f" in {file}",
        during=f", in a call of `{function}`" if is_in_call else "",
        error=error or "An error",
        aside=f" ({error.rstrip('.')})" if error else "",
        file=file,
        function=function,
    )
