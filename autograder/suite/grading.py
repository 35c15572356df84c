"""Runs a suite on one upload. When a test brings the process down, the rest go on in a new one."""

import math
import time
from dataclasses import replace
from typing import Any

from autograder.course.config import Course
from autograder.errors import StaffError, UploadError
from autograder.files import Files, digest
from autograder.grading.attempt import Outcomes
from autograder.grading.explain import tell
from autograder.grading.pipeline import Assess
from autograder.grading.result import Result
from autograder.sandbox.host import Sandbox
from autograder.sandbox.preload import libraries_in
from autograder.sandbox.protocol import MB, Fault, Kind, Limits, Outcome, SuiteRun
from autograder.suite.entries import suite_result
from autograder.suite.folder import Suite
from autograder.upload.unpack import Upload

CHILD_PROCESSES = 32
MAX_UPLOAD_MB = 100


class SuiteGrading:
    """Its one outcome holds, for each test file, the entries of its tests."""

    def __init__(self, upload: Upload, course: Course, suite: Suite, outcomes: Outcomes) -> None:
        self.course, self.suite, self.outcomes = course, suite, outcomes
        self.refusal, self._uploaded = "", {}
        try:
            self._uploaded = suite.unwrapped(_files(upload))
        except UploadError as error:
            self.refusal = str(error)
        parts = (part for item in self._uploaded.items() for part in item)
        self._key = digest(suite.digest, repr(course.limits), *parts)

    def is_finished(self) -> bool:
        return bool(self.refusal) or self._key in self.outcomes

    def current_outcomes(self) -> Outcomes:
        return {key: outcome for key, outcome in self.outcomes.items() if key == self._key}

    def run(self, sandbox: Sandbox, parallel: bool = True, deadline: float = math.inf) -> None:
        if not self.is_finished():
            self.outcomes[self._key] = _Progress(self, self._uploaded).run(sandbox, deadline)

    def result(self, assess: Assess | None = None) -> Result:
        tests = {} if self.refusal else self.outcomes[self._key].value
        return suite_result(self.course.name, self.suite, tests, self.refusal)


class _Progress:
    def __init__(self, grading: SuiteGrading, uploaded: Files) -> None:
        self.suite, self.uploaded = grading.suite, uploaded
        self.source = self.suite.merged_with(uploaded)
        limits, held = grading.course.limits, [*self.source.values(), *uploaded.values()]
        room = limits.output_mb + sum(len(data) + 4096 for data in held) // MB
        self.limits = replace(limits, processes=CHILD_PROCESSES, output_mb=room)
        self.blanks: dict[str, list[Any]] = {}  # by test file
        self.broken: dict[str, str] = {}  # why each file that could not be imported could not
        self.ended: dict[str, Any] = {}  # by "file:index"
        self.excuse: Fault | None = None  # a fault that might not be the student's

    def run(self, sandbox: Sandbox, deadline: float) -> Outcome:
        code = (d.decode(errors="replace") for n, d in self.source.items() if n.endswith(".py"))
        libraries = [*libraries_in(code), "autograder.sandbox.guest.suite"]
        prefix = str(self.suite.runner_options.get("failure_prefix", "Test Failed: "))
        limits = self.limits
        while self._waiting() and (seconds := deadline - time.monotonic()) > 0:
            files = [name for name in self.suite.points if name not in self.broken]
            if (
                self.ended or self.broken
            ):  # after a hang, share out what is left before the deadline
                share = max(1, seconds / self._waiting() / 3)
                limits = replace(limits, cpu_seconds=min(self.limits.cpu_seconds, share))
            run = SuiteRun(limits, self.source, self.uploaded, files, list(self.ended), prefix)
            outcomes = sandbox.run(run, libraries, seconds)
            for name, outcome in zip(files, outcomes, strict=False):
                if outcome.fault or not isinstance(outcome.value, list):
                    self.broken[name] = self._explain(outcome, f"Importing {name}", limits)
                else:
                    self.blanks.setdefault(name, outcome.value)
            for key, outcome in zip(self._pending(), outcomes[len(files) :], strict=False):
                self.ended[key] = outcome.value or self._explain(outcome, "The test", limits)
        late = "The grading time ran out before this could run."
        tests = {
            name: self.broken.get(name, late)
            if name not in self.blanks
            else [
                [blank, self.ended.get(f"{name}:{i}", late)]
                for i, blank in enumerate(self.blanks[name])
            ]
            for name in self.suite.points
        }
        return Outcome(tests, self.excuse)

    def _pending(self) -> list[str]:
        usable = (name for name in self.suite.points if name not in self.broken)
        keys = (f"{name}:{i}" for name in usable for i in range(len(self.blanks.get(name, ()))))
        return [key for key in keys if key not in self.ended]

    def _waiting(self) -> int:
        unread = set(self.suite.points) - set(self.blanks) - set(self.broken)
        return len(unread) + len(self._pending())

    def _explain(self, outcome: Outcome, who: str, limits: Limits) -> str:
        fault = outcome.fault or Fault(Kind.EXIT, "it left no result")
        if fault.kind is Kind.GRADER:
            raise StaffError(fault.detail)
        if fault.kind is Kind.WALL:
            self.excuse = fault
        place = "{}, line {}".format(*fault.place) if fault.place else ""
        return tell(fault.kind, who=who, place=place, detail=fault.detail, limits=limits)


def _files(upload: Upload) -> Files:
    entries = upload()
    if sum(entry.size for entry in entries) > MAX_UPLOAD_MB * MB:
        raise UploadError(f"The upload is over {MAX_UPLOAD_MB} MB. Upload only your own files.")
    return {str(entry.path): entry.read() for entry in entries}
