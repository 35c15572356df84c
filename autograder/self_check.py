"""The visible checks on a student's own folder, again and again as it changes."""

from collections.abc import Iterator
from pathlib import Path

from autograder.archive import zipped
from autograder.files import write_whole
from autograder.grading.grader import Grader
from autograder.grading.outputs import Outputs
from autograder.grading.result import Result
from autograder.grading.submission import Submission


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
