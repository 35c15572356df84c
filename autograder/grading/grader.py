"""The one way from an upload to a result, which every command takes."""

import math
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError
from autograder.files import digest
from autograder.installation import installation_digest
from autograder.runtimes.registry import runtimes_for
from autograder.sandbox.host import Sandbox
from autograder.upload.unpack import Upload, entries_of, unpack

# These need numpy. They are imported late, so that the sandbox loads its own copy meanwhile.
if TYPE_CHECKING:
    from autograder.grading.judge import Judge
    from autograder.grading.outputs import Outputs
    from autograder.grading.result import Result
    from autograder.grading.submission import Submission

# A folder, a zip or a single file; or the contents of the files, by path.
Handed = str | PathLike[str] | Mapping[str, str | bytes] | Upload


class Grader:
    """Grades any number of uploads against one bundle. Use it in a `with` block.

    Besides the course, student code is kept from the `secrets`. `disposable` says that this
    machine is a throwaway container, whose permissions may be changed.
    """

    def __init__(
        self,
        bundle: Bundle,
        *,
        isolate: bool = True,
        visible_only: bool = False,
        secrets: Iterable[Path] = (),
        disposable: bool = False,
        sandbox: Sandbox | None = None,
    ) -> None:
        self.bundle, self._isolate, self._visible_only = bundle, isolate, visible_only
        self._runtimes = runtimes_for(bundle)
        self.sandbox = sandbox or Sandbox(
            [*bundle.private_paths, *secrets], isolate=isolate, disposable=disposable
        )

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_: object) -> None:
        self.sandbox.close()

    def grade(
        self, upload: Handed, *, pictures: bool = False, deadline: float = math.inf
    ) -> "Result":
        """Calls stop at `deadline`, of time.monotonic. They then also run one at a time."""
        self.warm_up()
        submission = self.read(upload)
        is_heavy = any(each.program.is_heavy for each in submission.attempts.values())
        with ThreadPoolExecutor(1) as meanwhile:
            if deadline == math.inf and not is_heavy:  # there is memory to spare
                for judge in self.judges.values():
                    meanwhile.submit(judge.prepare, pictures)  # a slip shows again when it judges
            self.run(submission, deadline=deadline)
        return submission.result(pictures)

    def warm_up(self) -> None:
        for runtime, problems in self._runtimes.items():
            for problem in problems:
                runtime.warm_up(problem, self.sandbox)

    def read(self, upload: Handed, outputs: "Outputs | None" = None) -> "Submission":
        """Find each problem's code. `outputs` may hold calls made earlier."""
        from autograder.grading.outputs import Outputs
        from autograder.grading.submission import Submission

        if isinstance(upload, Mapping):
            upload = partial(entries_of, upload)
        elif not callable(upload):
            if not Path(upload).exists():
                raise StaffError(f"{upload} does not exist")
            upload = partial(unpack, Path(upload))
        outputs = outputs or Outputs()
        return Submission(upload, self.bundle, self.judges, self._runtimes, self.setup, outputs)

    def run(
        self, submission: "Submission", *, parallel: bool = True, deadline: float = math.inf
    ) -> None:
        """Make the calls that it still needs."""
        from autograder.grading.schedule import run_calls

        run_calls(submission.to_run(), self.sandbox, parallel, deadline)

    @cached_property
    def judges(self) -> "dict[str, Judge]":
        from autograder.grading.judge import judges_for

        return judges_for(self.bundle, self._visible_only)

    @cached_property
    def setup(self) -> str:
        return setup_digest(self._isolate)


def setup_digest(isolate: bool) -> str:
    """Names this machine's part in a call's output."""
    return digest(installation_digest(), str(isolate))
