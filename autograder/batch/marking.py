"""Does one task: grades one submission of a class."""

from autograder.batch.record import Record
from autograder.batch.stored import RECORD, REPORTS, CheckLine, Summary
from autograder.batch.task import Done, Failure, Task
from autograder.files import digest
from autograder.grading.grader import Grader
from autograder.grading.outputs import Outputs
from autograder.grading.result import Result
from autograder.grading.submission import Submission
from autograder.report import gradescope
from autograder.report.html import report_html
from autograder.report.wording import check_title
from autograder.sandbox.protocol import Kind


def do_task(task: Task, grader: Grader) -> Done:
    submission, retried = _resumed(task, grader)
    if task.alone:
        for key in _stalled(submission) - retried:
            submission.outputs.discard(key)
    grader.run(submission, parallel=False)
    stalled = _stalled(submission)
    if not task.alone and stalled - retried:
        return Done({RECORD: Record.of(submission, sorted(retried)).dumps()}, None)

    result = submission.result(pictures=True)
    result = task.adjustment.applied(result, grader.bundle.assignment, task.submitted)
    results = gradescope.results_of(result)
    if result.score is None:
        del results["score"]
    reports = gradescope.dumps(results).encode(), report_html(result).encode()
    files = dict(zip(REPORTS, reports, strict=True))
    if (record := Record.of(submission, sorted(stalled)).dumps()) != task.record:
        files[RECORD] = record
    rubrics = {name: verdict.rubric for name, verdict in submission.verdicts.items()}
    if result.failure:
        problems = {problem.name: problem.score for problem in result.problems}
        return Done(files, Failure(result.failure, problems, result.override, rubrics))
    return Done(files, _summary(task, result, grader.setup, digest(*reports), rubrics))


def _resumed(task: Task, grader: Grader) -> tuple[Submission, set[str]]:
    """With what was stored of it, and the jobs that have had their second try."""
    record = Record.loads(task.record, task.last_upload)
    submission = grader.read(task.upload, Outputs(record.outputs.items()))
    for name, attempt in submission.attempts.items():
        verdict = record.verdicts.get(name)
        is_same_code = verdict and verdict.source in (attempt.program.source, task.upload.digest)
        if name in task.keep and is_same_code:
            submission.kept.add(name)
        elif task.rerun:
            for key in attempt.output_keys():
                submission.outputs.discard(key)
            continue
        if verdict:
            submission.verdicts[name] = verdict
    return submission, set() if task.rerun else set(record.retried)


def _stalled(submission: Submission) -> set[str]:
    keys = (key for attempt in submission.to_run() for key in attempt.output_keys())
    outputs = ((key, submission.outputs.heading(key)) for key in keys)
    return {
        key
        for key, output in outputs
        if output and any(f and f.kind is Kind.WALL for f in [output.fault, *output.skipped])
    }


def _summary(
    task: Task, result: Result, setup: str, reports: str, rubrics: dict[str, str]
) -> Summary:
    checks = [(problem.name, check) for problem in result.problems for check in problem.checks]
    notes = [result.refusal, *(problem.unattempted for problem in result.problems), *result.notes]
    return Summary(
        fingerprint=task.fingerprint,
        upload=task.upload.digest,
        problems={problem.name: problem.earned for problem in result.problems},
        checks=[
            CheckLine(c.id, f"{problem}: {check_title(c)}", c.score, c.max_score, c.passed)
            for problem, c in checks
        ],
        mistakes={f"{problem}: {c.mistake}": c.advice for problem, c in checks if c.mistake},
        raw_score=result.earned,
        penalty=result.penalty,
        score=result.provisional_score,
        max_score=result.max_score,
        notes=list(dict.fromkeys(filter(None, notes))),
        setup=setup,
        reports=reports,
        rubrics=rubrics,
    )
