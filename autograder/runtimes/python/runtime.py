"""The grader's side of the Python runtime."""

import marshal
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

from autograder.bundle.bundle import Bundle
from autograder.bundle.imports import provided_modules
from autograder.errors import StaffError, UploadError
from autograder.files import digest
from autograder.runtimes.missing_library import unless_a_library_is_missing
from autograder.runtimes.python.finder import Finder
from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.source_file import SourceFile, is_source
from autograder.runtimes.seam import Program
from autograder.sandbox.host import Sandbox
from autograder.sandbox.launchers import can_fork
from autograder.sandbox.preload import Stages, are_heavy, stages_for
from autograder.sandbox.protocol import PRINTED_BYTES, Fault, Invocation, Kind, Output, Place
from autograder.sandbox.watch import Allowance
from autograder.upload.unpack import Entry


class PythonRuntime:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def reads(self, entry: Entry) -> bool:
        return is_source(entry)

    def warm_up(self, problem: str, sandbox: Sandbox) -> None:
        sandbox.warm_up(self._provided[problem].stages([]))

    def programs(
        self, entries: list[Entry], functions: Mapping[str, Sequence[str]]
    ) -> Mapping[str, Program | str]:
        provided = {name for each in self._provided.values() for name in each.modules}
        finder = Finder(entries, self._bundle.course, provided)
        programs: dict[str, Program | str] = {}
        for problem, wanted in functions.items():
            try:
                files = finder.files_for(problem, wanted, self._bundle.stub(problem))
                programs[problem] = PythonProgram(files, self._provided[problem])
            except UploadError as error:
                programs[problem] = str(error)
        return programs

    @cached_property
    def _provided(self) -> dict[str, "Provided"]:
        return {name: Provided(self._bundle, name) for name in self._bundle.assignment.problems}


class Provided:
    """The course's code that runs beside a student's, for one problem."""

    def __init__(self, bundle: Bundle, problem: str) -> None:
        self.bundle, self.problem = bundle, problem
        self.modules = provided_modules(bundle, problem)
        self.sources = dict(self.modules)
        if (driver := f"drivers/{problem}.py") in bundle.files:
            self.sources[f"drivers.{problem}"] = bundle.text(driver)
        settings = repr((bundle.course.limits, bundle.course.refused_imports))
        self.digest = digest(settings, *self.sources, *self.sources.values())

    def stages(self, student_code: list[str]) -> Stages:
        # The course's own modules put an import inside a function when few calls need it.
        top_levels = (re.sub(r"(?m)^ .*", "", source) for source in self.sources.values())
        return stages_for(Calls.guest, top_levels, student_code)

    def compiled(self) -> dict[str, bytes]:
        return {name: _compiled(name, source) for name, source in self.sources.items()}


class PythonProgram:
    def __init__(self, files: dict[str, SourceFile], provided: Provided) -> None:
        self.files, self.provided = files, provided
        path, main = next(iter(files.items()))
        self.file_name = main.path.name
        self.notes = [] if self.file_name == path else [f"{main.path} was graded as {path}."]
        self.source = digest(*(digest(name, *file.cells) for name, file in files.items()))
        self.digest = digest(provided.digest, self.source)
        self.naming = digest(self.source, *(str(file.path) for file in files.values()))

    @property
    def is_heavy(self) -> bool:
        return are_heavy(self._stages)

    def run(self, calls: list[Invocation], sandbox: Sandbox, allowance: Allowance) -> list[Output]:
        bundle = self.provided.bundle
        order = Calls(
            limits=bundle.course.limits,
            module=self.provided.problem,
            sources={path: file.cells for path, file in self.files.items()},
            provided=self.provided.compiled(),
            refused=bundle.course.refused_imports,
            calls=calls,
        )
        imported, *outputs = sandbox.run(order, self._stages, allowance)
        if imported.fault or not outputs:
            fault = imported.fault or Fault(Kind.EXIT, "it left no result")
            outputs = [replace(imported, fault=replace(fault, importing=True))] * len(calls)
        else:
            outputs = [_after(imported, output) for output in _believed(outputs)]
        return [unless_a_library_is_missing(output, bundle) for output in outputs]

    def upload(self) -> dict[str, bytes]:
        return {
            path.removesuffix(".py") + ".ipynb" if file.is_notebook else path: file.entry.read()
            for path, file in self.files.items()
        }

    def place(self, place: Place | None) -> str:
        file = self.files.get(place[0]) if place else None
        return file.place(place[1]) if file and place else ""

    def definition(self, function: str) -> Place | None:
        lines = ((path, file.definition(function)) for path, file in self.files.items())
        return next(((path, line) for path, line in lines if line), None)

    def excerpt(self, place: Place, before: int, after: int) -> list[tuple[int, str]]:
        file = self.files.get(place[0])
        return file.excerpt(place[1], before, after) if file else []

    def advice(self, fault: Fault) -> str:
        if fault.detail.startswith("ModuleNotFoundError"):
            listed = self.provided.bundle.course.problems[self.provided.problem].provides
            return (
                "That module is not offered for this problem. Use the libraries that the statement "
                f"{', '.join(['lists', *listed])}, and upload any helper of your own."
            )
        if fault.detail.startswith(("PermissionError", "FileNotFoundError")):
            return (
                "Graded code gets its data as arguments, and has only its current folder for files."
            )
        return ""

    @cached_property
    def _stages(self) -> Stages:
        return self.provided.stages([file.text for file in self.files.values()])


def _after(imported: Output, output: Output) -> Output:
    printed = (imported.printed + output.printed)[-PRINTED_BYTES:]
    return replace(output, skipped=imported.skipped, printed=printed)


def _believed(outputs: list[Output]) -> list[Output]:
    """Without fork, calls share a process. A fault may then be an earlier call's doing."""
    if not can_fork():
        for index, output in enumerate(outputs):
            is_plain = output.failed_by(Kind.UNWRITTEN, Kind.NO_FUNCTION, Kind.CPU, Kind.WALL)
            if output.fault and output.fault != outputs[0].fault and not is_plain:
                return outputs[:index]
    return outputs


@cache
def _compiled(name: str, source: str) -> bytes:
    try:
        return marshal.dumps(compile(source, f"{name}.py", "exec"))
    except SyntaxError as error:
        raise StaffError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
