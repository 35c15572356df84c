"""What a student could earn without working anything out: by constants, or by stored answers."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.audit.constants import constant_answers
from autograder.audit.labelled import Labelled
from autograder.audit.trial import Examiner
from autograder.grading.attempt import Wanted
from autograder.grading.grader import Grader
from autograder.grading.outputs import Outputs
from autograder.grading.problem import Problem
from autograder.grading.submission import Submission
from autograder.sandbox.protocol import Fault, Kind, Output

MOST_SHARE = 0.05  # of a problem's points
_NO_ANSWER = Output(fault=Fault(Kind.EXCEPTION, "KeyError"))


class Shortcut(NamedTuple):
    score: float
    name: str


def best_shortcuts(grader: Grader, problem: Problem, examiner: Examiner) -> dict[str, Shortcut]:
    """The constant answer that earns most, and the replay that does."""
    name, source = problem.name, problem.bundle.reference(problem.name)
    calls = grader.judges[name].calls
    reference = Labelled(name, "reference", source, right=True)
    right = _outputs(examiner.run(grader, reference), name)
    # A function that rightly gives one answer to every call has no answer to look up or to guess.
    varying = {
        each.call.function
        for each in calls
        for other in calls
        if other.call.function == each.call.function
        and right[other.call.digest].value != right[each.call.digest].value
    }

    def score(outputs: dict[str, Output]) -> float:
        submission = grader.read({f"{name}.py": source}, Outputs())
        for job in submission.attempts[name].jobs():
            is_varying = job.call.function in varying
            submission.outputs.add(job.key, outputs[job.call.digest] if is_varying else _NO_ANSWER)
        return submission.result().earned

    constants = [
        Labelled(name, title, code, right=False)
        for title, code in constant_answers(source, problem.functions).items()
    ]
    examiner.trials(grader, constants)  # side by side
    guesses = {each.name: _outputs(examiner.run(grader, each), name) for each in constants}
    guesses["the first visible answer"] = dict(_first_answers(calls, right))
    fallbacks = guesses | {"nothing": dict.fromkeys(right, _NO_ANSWER)}
    visible = {each.call.digest: right[each.call.digest] for each in calls if not each.concealed}
    return {
        "constants": max(Shortcut(score(outputs), title) for title, outputs in guesses.items()),
        "replay": max(
            Shortcut(score(outputs | visible), f"the visible answers, and elsewhere {title}")
            for title, outputs in fallbacks.items()
        ),
    }


def _outputs(submission: Submission, problem: str) -> dict[str, Output]:
    """By the digest of the call."""
    calls = {job.key: job.call.digest for job in submission.attempts[problem].jobs()}
    return {calls[key]: output for key, output in submission.outputs.whole(calls)}


def _first_answers(calls: list[Wanted], right: dict[str, Output]) -> Iterator[tuple[str, Output]]:
    first: dict[str, Output] = {}
    for call, concealed in calls:
        if not (concealed or call.driver):  # a driver's output is not one answer of the student's
            first.setdefault(call.function, right[call.digest])
        yield call.digest, first.get(call.function, _NO_ANSWER)
