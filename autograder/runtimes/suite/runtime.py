"""Runs a suite on one upload. When a test brings the process down, the rest go on in a new one."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autograder.bundle.bundle import Bundle
from autograder.course.suite import Suite
from autograder.errors import UploadError
from autograder.files import Files, digest, digest_of_files
from autograder.limits import MB, Limits
from autograder.runtimes.missing_library import missing_library
from autograder.runtimes.seam import Program
from autograder.runtimes.stories import tell
from autograder.runtimes.suite.order import Tests
from autograder.sandbox.host import Sandbox
from autograder.sandbox.preload import Stages, stages_for
from autograder.sandbox.protocol import Fault, Invocation, Kind, Output, Place
from autograder.sandbox.watch import Allowance
from autograder.upload.unpack import MAX_SOURCE_BYTES, Entry

CHILD_PROCESSES = 32


class SuiteRuntime:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.suite = bundle, Suite(bundle.files)
        self.digest = digest(digest_of_files(bundle.files), repr(bundle.course.limits))

    def code_among(self, entries: list[Entry]) -> list[Entry]:
        return entries  # a test may run any file

    def data_among(self, entries: list[Entry]) -> list[Entry]:
        return []

    def warm_up(self, problem: str, sandbox: Sandbox) -> None:
        sandbox.warm_up(self.stages({}))

    def programs(
        self, entries: list[Entry], functions: Mapping[str, Sequence[str]]
    ) -> Mapping[str, Program | str]:
        if sum(entry.size for entry in entries) > MAX_SOURCE_BYTES:
            raise UploadError(
                f"The upload is over {MAX_SOURCE_BYTES // MB} MB. Upload only your own files."
            )
        uploaded = self.suite.unwrapped({str(entry.path): entry.read() for entry in entries})
        return dict.fromkeys(functions, SuiteProgram(self, uploaded))

    def stages(self, uploaded: Files) -> Stages:
        return stages_for(Tests.guest, _python_in(self.suite.merged_with({})), _python_in(uploaded))


class SuiteProgram:
    """Its one output holds, for each test file, each test's [blank entry, ending].

    An ending is what the test reported, or why it could not; None if the grader did not finish it.
    A file whose tests are unknown has such an ending in place of the list.
    """

    file_name = "the upload"
    is_heavy = True  # or may be

    def __init__(self, runtime: SuiteRuntime, uploaded: Files) -> None:
        self.runtime, self.uploaded = runtime, uploaded
        self.source = digest_of_files(uploaded)
        self.digest = digest(runtime.digest, self.source)
        self.notes: list[str] = []

    def run(self, calls: list[Invocation], sandbox: Sandbox, allowance: Allowance) -> list[Output]:
        return [_Progress(self.runtime, self.uploaded).run(sandbox, allowance)]

    def upload(self) -> dict[str, bytes]:
        return self.uploaded

    def place(self, place: Place | None) -> str:
        return _place(place)

    def definition(self, function: str) -> Place | None:
        return None

    def excerpt(self, place: Place, before: int, after: int) -> list[tuple[int, str]]:
        return []

    def could_hold(self, numbers: Sequence[float]) -> bool:
        return True

    def advice(self, fault: Fault) -> str:
        return ""


class _Progress:
    def __init__(self, runtime: SuiteRuntime, uploaded: Files) -> None:
        self.runtime, self.suite, self.uploaded = runtime, runtime.suite, uploaded
        self.source = self.suite.merged_with(uploaded)
        limits, held = runtime.bundle.course.limits, [*self.source.values(), *uploaded.values()]
        room = limits.output_mb + sum(len(data) + 4096 for data in held) // MB
        self.limits = replace(limits, processes=CHILD_PROCESSES, output_mb=room)
        self.blanks: dict[str, list[Any]] = {}  # by test file
        self.broken: dict[str, str | None] = {}  # why a file could not be imported
        self.ended: dict[str, Any] = {}  # by "file:index"
        self.fault: Fault | None = None  # one that is not, or may not be, the student's

    def run(self, sandbox: Sandbox, allowance: Allowance) -> Output:
        from autograder import wire  # it needs numpy, which loads while the sandbox starts

        while self._waiting() and time.monotonic() < allowance.deadline and not self._has_failed():
            self._run_once(sandbox, allowance)
        if self._waiting() and not self._has_failed():
            self.fault = Fault(Kind.UNFINISHED)
        tests: dict[str, Any] = {name: self.broken.get(name) for name in self.suite.points}
        for name, blanks in self.blanks.items():
            endings = (self.ended.get(f"{name}:{index}") for index in range(len(blanks)))
            tests[name] = [list(pair) for pair in zip(blanks, endings, strict=True)]
        return Output(wire.dumps(tests), self.fault)

    def _run_once(self, sandbox: Sandbox, allowance: Allowance) -> None:
        files = [name for name in self.suite.points if name not in self.broken]
        limits = self.limits
        if self.ended or self.broken:  # after a hang, share out what is left before the deadline
            share = max(1, (allowance.deadline - time.monotonic()) / self._waiting() / 3)
            limits = replace(limits, cpu_seconds=min(limits.cpu_seconds, share))
        prefix = str(self.suite.runner_options.get("failure_prefix", "Test Failed: "))
        order = Tests(limits, self.source, self.uploaded, files, list(self.ended), prefix)
        outputs = sandbox.run(order, self.runtime.stages(self.uploaded), allowance)
        for name, output in zip(files, outputs, strict=False):
            if isinstance(blanks := _value(output), list):
                self.blanks.setdefault(name, blanks)
            else:
                self.broken[name] = self._explain(output, f"Importing {name}", limits)
        for key, output in zip(self._pending(), outputs[len(files) :], strict=False):
            ending = _value(output) or self._explain(output, "The test", limits)
            self.fault = missing_library(str(ending), self.runtime.bundle) or self.fault
            self.ended[key] = ending

    def _pending(self) -> list[str]:
        usable = (name for name in self.suite.points if name not in self.broken)
        keys = (f"{name}:{i}" for name in usable for i in range(len(self.blanks.get(name, ()))))
        return [key for key in keys if key not in self.ended]

    def _waiting(self) -> int:
        unread = set(self.suite.points) - set(self.blanks) - set(self.broken)
        return len(unread) + len(self._pending())

    def _has_failed(self) -> bool:
        return bool(self.fault and self.fault.kind is Kind.GRADER)

    def _explain(self, output: Output, who: str, limits: Limits) -> str | None:
        fault = output.fault or Fault(Kind.EXIT, "it left no result")
        if output.failed_by(Kind.CPU, Kind.WALL) and limits != self.limits:
            fault = Fault(Kind.UNFINISHED)  # it had less time than the course allows
        if fault.is_ours:
            self.fault = fault
            return None
        if fault.kind is Kind.WALL:
            self.fault = self.fault or fault
        return tell(fault.kind, who, _place(fault.place), fault.detail, limits)


def _value(output: Output) -> Any:
    from autograder import wire

    try:
        return None if output.fault else wire.loads(output.value)
    except ValueError:
        return None


def _place(place: Place | None) -> str:
    return f"{place[0]}, line {place[1]}" if place else ""


def _python_in(files: Files) -> list[str]:
    return [data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")]
