"""A failing call's inputs, with a script that repeats it."""

import pickle
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from autograder import wire
from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.files import write_folder
from autograder.grading.grader import Grader, Handed
from autograder.grading.judge import RubricJudge
from autograder.grading.result import CheckResult
from autograder.report.wording import feedback, printable
from autograder.runtimes.python.runtime import PythonProgram


@dataclass(frozen=True)
class Reproduction:
    check: CheckResult
    case_title: str


def reproduce(
    bundle: Bundle,
    upload: Handed,
    folder: str | PathLike[str],
    *,
    check: str | None = None,
    isolate: bool = True,
) -> Reproduction:
    """Exports the first input on which `check` fails; by default, the first check that does."""
    with Grader(bundle, isolate=isolate) as grader:
        submission = grader.read(upload)
        grader.run(submission)
    results = submission.result().problems
    failed = {c.id: (p.name, c) for p in results for c in p.checks if c.failed_on and not c.not_run}
    if not failed or (check and check not in failed):
        raise StaffError(
            f"no such call fails; the checks with a failing call are: {', '.join(failed) or 'none'}"
        )
    name, result = failed[check or next(iter(failed))]
    judge, program = grader.judges[name], submission.attempts[name].program
    assert isinstance(judge, RubricJudge) and isinstance(program, PythonProgram)
    [item] = [item for item in judge.problem.items if item.id == result.id]
    case = item.cases[result.failed_on[0]]

    files = {f"code/{path}": _without_magics(file.text) for path, file in program.files.items()}
    for module, source in program.provided.sources.items():
        files[f"code/{module.replace('.', '/')}.py"] = source
    files["repeat.py"] = (Path(__file__).with_name("templates") / "repeat.py.txt").read_text(
        "utf-8"
    )
    files["README.txt"] = printable(
        "\n".join([f"{result.id}, on {case.title}", *feedback(result), ""])
    )
    code = judge.problem.code
    with code.running():  # pickle looks the course's functions up by name
        calls = []
        for call in (case.calls[label] for label in item.check.labels):
            driver, args = wire.loads(bytearray(call.arguments), trusted=True, resolve=code.load)
            calls.append((call.function, driver, args))
        inputs = pickle.dumps((name, calls), protocol=4)
    contents = {path: text.encode(errors="replace") for path, text in files.items()}
    write_folder(Path(folder), contents | {"inputs.pickle": inputs})
    return Reproduction(result, case.title)


def _without_magics(code: str) -> str:
    return re.sub(r"(?m)^(\s*)((?:\w+ *= *)?[%!][a-zA-Z])", r"\1pass  # \2", code)
