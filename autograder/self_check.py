"""The visible checks on a student's own folder, again and again as it changes."""

from collections.abc import Iterator
from pathlib import Path

from autograder.archive import zipped
from autograder.errors import StaffError
from autograder.files import write_whole
from autograder.grading.grader import Grader
from autograder.grading.outputs import Outputs
from autograder.grading.remarks import explain_script_fault
from autograder.grading.result import Result
from autograder.grading.submission import Submission
from autograder.report.wording import printable
from autograder.runtimes.python import at_hand
from autograder.runtimes.python.runtime import PythonProgram
from autograder.ship.reproduction import failing_call


class SelfCheck:
    def __init__(self, grader: Grader, folder: Path) -> None:
        self._grader, self._folder = grader, folder
        self._last: Submission | None = None

    def run(self) -> Result:
        """Only what has changed since the last time is run and judged."""
        last = self._last
        earlier = last.outputs.whole(last.output_keys()) if last else ()
        outputs = Outputs((key, each) for key, each in earlier if not each.is_our_fault)
        self._last = submission = self._grader.read(self._folder, outputs)
        submission.verdicts = last.verdicts if last else {}
        self._grader.run(submission)
        return submission.result()

    def debug(self, check: str) -> None:
        """Makes a failing call again, in this process and under the debugger."""
        self.run()
        assert self._last
        failing = failing_call(self._grader, self._last, check)
        print(failing.story, flush=True)
        at_hand.repeat(failing.order, self._folder, in_debugger=True)

    def run_report_script(self, problem: str) -> bool:
        """Runs report_NAME.py on the student's code as it is graded. False if that failed."""
        script = self._folder.resolve() / f"report_{problem}.py"
        if problem not in self._grader.judges or not script.is_file():
            scripts = (
                name for name in self._grader.judges if script.with_stem(f"report_{name}").exists()
            )
            raise StaffError(f"after `report`, name one of: {' '.join(scripts)}")
        submission = self._grader.read(self._folder)
        if problem not in submission.attempts:
            print(submission.result().problem(problem).unattempted)
            return False
        attempt = submission.attempts[problem]
        assert isinstance(attempt.program, PythonProgram)
        fault = at_hand.run_script(script, attempt.program.order([]), self._folder)
        if fault:
            print(printable(explain_script_fault(fault, attempt, problem)))
        return not fault

    def write_upload(self, path: Path) -> str:
        """Zips the files that were last checked, and says which they are."""
        assert self._last
        attempts = self._last.attempts
        files = {p: data for each in attempts.values() for p, data in each.program.upload().items()}
        write_whole(path, zipped(files))
        lines = [
            f"{name}.py is left out of the zip; the report says why."
            for name in self._grader.judges
            if name not in attempts
        ]
        return "\n".join([*lines, f"Wrote {path}, with {', '.join(files) or 'no files'}."])


def saves(folder: Path) -> Iterator[object]:
    """Yields now, and then after each save."""
    import watchfiles

    only_code = watchfiles.PythonFilter(extra_extensions=[".ipynb"])
    changes = watchfiles.watch(
        folder, watch_filter=only_code, step=5, rust_timeout=20, yield_on_timeout=True
    )
    yield next(changes)  # the watch is on by now, so no save during the first check is missed
    yield from filter(None, changes)
