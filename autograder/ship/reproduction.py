"""A failing call's inputs, with a script that repeats it."""

import pickle
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.files import write_folder
from autograder.grading.grader import Grader, Handed
from autograder.grading.judge import RubricJudge
from autograder.grading.result import CheckResult
from autograder.grading.submission import Submission
from autograder.report.wording import feedback, printable
from autograder.runtimes.python.at_hand import CELL_BREAK
from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.runtime import PythonProgram
from autograder.ship.contents import engine_files


@dataclass(frozen=True)
class FailingCall:
    check: CheckResult
    case_title: str
    order: Calls  # the calls that the check reads, on the first input that it fails on
    provided: dict[str, str]  # the source of the course's modules beside them

    @property
    def story(self) -> str:
        return printable(
            "\n".join([f"{self.check.id}, on {self.case_title}", *feedback(self.check)])
        )


def failing_call(grader: Grader, submission: Submission, check: str | None) -> FailingCall:
    """Of a submission that has been run. By default, of the first check that fails."""
    failed = {
        each.id: (problem.name, each)
        for problem in submission.result().problems
        for each in problem.checks
        if each.failed_on and not each.not_run
    }
    if not failed or (check and check not in failed):
        raise StaffError(
            f"no such call fails; the checks with a failing call are: {', '.join(failed) or 'none'}"
        )
    name, result = failed[check or next(iter(failed))]
    judge, attempt = grader.judges[name], submission.attempts[name]
    assert isinstance(judge, RubricJudge) and isinstance(attempt.program, PythonProgram)
    [item] = [item for item in judge.problem.items if item.id == result.id]
    case = item.cases[result.failed_on[0]]
    calls = [attempt.invocation(case.calls[label]) for label in item.check.labels]
    return FailingCall(
        result, case.title, attempt.program.order(calls), attempt.program.provided.sources
    )


def reproduce(
    bundle: Bundle,
    upload: Handed,
    folder: str | PathLike[str],
    *,
    check: str | None = None,
    isolate: bool = True,
) -> FailingCall:
    """Exports the first input on which `check` fails; by default, the first check that does."""
    with Grader(bundle, isolate=isolate) as grader:
        submission = grader.read(upload)
        grader.run(submission)
        failing = failing_call(grader, submission, check)
    order = failing.order
    files = {f"files/{path}": data for path, data in order.data.items()}
    for path, source in order.sources.items():
        files[f"code/{path}"] = CELL_BREAK.join(source.cells).encode(errors="replace")
    files |= {
        f"provided/{name.replace('.', '/')}.py": source.encode()
        for name, source in failing.provided.items()
    }
    files |= {f".engine/{path}": data for path, data in engine_files().items()}
    files["inputs.pickle"] = pickle.dumps(replace(order, data={}, provided={}), protocol=4)
    files["repeat.py"] = (Path(__file__).with_name("templates") / "repeat.py.txt").read_bytes()
    files["README.txt"] = f"{failing.story}\n".encode()
    write_folder(Path(folder), files)
    return failing
