"""Notes on what became of the code outside the student's functions."""

from autograder.grading.attempt import Attempt
from autograder.grading.explain import story_of
from autograder.sandbox.protocol import Fault, Kind, Output

FAULTS_SHOWN = 5


def remarks_on_import(visible: list[Output], attempt: Attempt, has_failed: bool) -> list[str]:
    skipped = dict.fromkeys(fault for output in visible for fault in output.skipped)
    return [_failed_statement(fault, attempt) for fault in skipped][:FAULTS_SHOWN]


def _failed_statement(fault: Fault, attempt: Attempt) -> str:
    if fault.kind is Kind.EXIT:
        fault = Fault(Kind.REFUSED, "it would end the program", fault.place)
    story = story_of(fault, "It", "", attempt, concealed=False)
    return f"Code outside your functions was skipped, which costs no points by itself. {story}"
