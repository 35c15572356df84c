"""Grades one submission of a class, from bytes to bytes: a worker needs no shared disk."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from autograder.batch.adjustments import Adjustment
from autograder.batch.stored import OUTPUTS, Outputs, Summary
from autograder.files import Files
from autograder.grading.attempt import Outcomes
from autograder.grading.grader import Grader
from autograder.grading.memory import Memory
from autograder.grading.result import Result
from autograder.report.gradescope import results_json
from autograder.report.html import report_html
from autograder.report.wording import check_title
from autograder.sandbox.host import Sandbox
from autograder.sandbox.protocol import Kind
from autograder.upload.snapshot import Snapshot


@dataclass(frozen=True)
class Task:
    name: str
    fingerprint: str
    upload: Snapshot
    submitted: datetime | None
    adjustment: Adjustment
    outputs: bytes  # as stored by an earlier run
    alone: bool  # nothing else is running, so calls that hit the wall-clock backstop try again


@dataclass(frozen=True)
class Done:
    name: str
    files: Files
    summary: Summary | None  # None if the submission has yet to be tried alone


def do_task(task: Task, grader: Grader, sandbox: Callable[[], Sandbox]) -> Done:
    stored = Outputs.loads(task.outputs)
    before = set(stored.outcomes), set(stored.derived)
    grading = grader.grading(task.upload, stored.outcomes)
    if not grading.is_finished():
        grading.run(sandbox(), parallel=False)
    if task.alone:
        for key in _faulty(grading.current_outcomes(), Kind.WALL) - set(stored.retried):
            del stored.outcomes[key]
        grading.run(sandbox(), parallel=False)
    outcomes = grading.current_outcomes()
    stalled = _faulty(outcomes, Kind.WALL)
    kept = Outputs(outcomes, sorted(stalled if task.alone else stalled & set(stored.retried)))
    if stalled - set(kept.retried):
        return Done(task.name, {OUTPUTS: kept.dumps()}, None)

    memory = Memory({} if task.alone else stored.derived)
    result = task.adjustment.applied(
        grading.result(memory.judge_and_draw), grader.course.assignment, task.submitted
    )
    kept.derived = {} if result.has_grader_fault else memory.kept
    for key in _faulty(outcomes, Kind.GRADER):
        del outcomes[key]
    changed = task.alone or before != (set(outcomes), set(kept.derived))
    files = {OUTPUTS: kept.dumps()} if changed else {}
    files["results.json"] = results_json(result).encode()
    files["report.html"] = report_html(result).encode()
    return Done(task.name, files, _summary(task, result))


def _faulty(outcomes: Outcomes, kind: Kind) -> set[str]:
    return {
        key for key, outcome in outcomes.items() if outcome.fault and outcome.fault.kind is kind
    }


def _summary(task: Task, result: Result) -> Summary:
    unread = (problem.unattempted for problem in result.problems)
    faulty = ["The grader failed on some checks."] * result.has_grader_fault
    return Summary(
        fingerprint=task.fingerprint,
        upload=task.upload.digest,
        problems={problem.name: problem.score for problem in result.problems},
        checks=[
            [c.id, f"{problem.name}: {check_title(c)}", c.score, c.max_score, c.passed]
            for problem in result.problems
            for c in problem.checks
        ],
        mistakes={
            f"{problem.name}: {check.mistake}": check.advice
            for problem in result.problems
            for check in problem.checks
            if check.mistake
        },
        raw_score=result.raw_score,
        penalty=result.penalty,
        score=result.score,
        max_score=result.max_score,
        notes=list(dict.fromkeys(filter(None, [*faulty, result.refusal, *unread, *result.notes]))),
        grader_fault=result.has_grader_fault,
    )
