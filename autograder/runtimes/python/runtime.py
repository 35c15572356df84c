"""The grader's side of the Python runtime."""

import marshal
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import PurePosixPath

from autograder.bundle.bundle import Bundle
from autograder.bundle.case_store import handout_files_for
from autograder.bundle.imports import provided_modules
from autograder.errors import StaffError, UploadError
from autograder.files import Files, digest, digest_of_files
from autograder.runtimes.missing_library import missing_library, unless_a_library_is_missing
from autograder.runtimes.python.data_files import Mentions, readable_entries
from autograder.runtimes.python.finder import Finder
from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.plan import MOST_ABANDONED
from autograder.runtimes.python.source_file import SourceFile, is_source
from autograder.runtimes.seam import Program
from autograder.sandbox.host import Sandbox
from autograder.sandbox.launchers import can_fork
from autograder.sandbox.preload import Stages, are_heavy, stages_for
from autograder.sandbox.protocol import PRINTED_BYTES, Fault, Invocation, Kind, Output, Place
from autograder.sandbox.watch import Allowance
from autograder.upload.unpack import Entry

_MAY_HAVE_MAGICS = re.compile(r"(?m)^\s*(\w+ *= *)?[%!]")
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_ENCODED = re.compile(r"""["'][^\s"']{40}""")
_STOPS_AN_IMPORT = (
    Kind.CPU,
    Kind.WALL,
    Kind.MEMORY,
    Kind.OUTPUT,
    Kind.EXIT,
    Kind.CRASH,
    Kind.PROCESSES,
)


class PythonRuntime:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def code_among(self, entries: list[Entry]) -> list[Entry]:
        return list(filter(is_source, entries))

    def data_among(self, entries: list[Entry]) -> list[Entry]:
        return readable_entries(entries)

    def warm_up(self, problem: str, sandbox: Sandbox) -> None:
        sandbox.warm_up(self._provided[problem].stages([]))

    def programs(
        self, entries: list[Entry], functions: Mapping[str, Sequence[str]]
    ) -> Mapping[str, Program | str]:
        provided = {name for each in self._provided.values() for name in each.modules}
        finder = Finder(entries, self._bundle.course, provided)
        data_entries = self.data_among(entries)
        programs: dict[str, Program | str] = {}
        for problem, wanted in functions.items():
            try:
                files = finder.files_for(problem, wanted, self._bundle.stub(problem))
                data = _data_for(files, data_entries, finder.written, self._provided[problem])
                programs[problem] = PythonProgram(files, data, wanted, self._provided[problem])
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
        code = "\n".join(student_code)
        extra = ["matplotlib.pyplot", "matplotlib.pylab"] if "pylab" in code else []
        if _MAY_HAVE_MAGICS.search(code):
            extra.append("IPython.core.inputtransformer2")
        # The course's own modules put an import inside a function when few calls need it.
        top_levels = (re.sub(r"(?m)^ .*", "", source) for source in self.sources.values())
        return stages_for(Calls.guest, top_levels, student_code, extra)

    @cached_property
    def handout_files(self) -> Mapping[str, bytes]:
        return handout_files_for(self.bundle, self.problem)

    def compiled(self) -> dict[str, bytes]:
        return {name: _compiled(name, source) for name, source in self.sources.items()}


class PythonProgram:
    def __init__(
        self,
        files: dict[str, SourceFile],
        data: Files,
        functions: Sequence[str],
        provided: Provided,
    ) -> None:
        self.files, self.provided = files, provided
        self._data, self._functions = data, list(functions)
        self._abandoned: list[Fault] = []
        path, main = next(iter(files.items()))
        self.file_name = main.entry.path.name
        self.notes = [] if self.file_name == path else [f"{main.entry.path} was graded as {path}."]
        code = (
            digest(name, str(file.path), str(file.entry.path), *file.cells)
            for name, file in files.items()
        )
        self.source = digest(*code, digest_of_files(data))
        self.digest = digest(provided.digest, self.source, *self._functions)

    @property
    def is_heavy(self) -> bool:
        return are_heavy(self._stages)

    def order(self, calls: list[Invocation]) -> Calls:
        course = self.provided.bundle.course
        return Calls(
            limits=course.limits,
            module=self.provided.problem,
            functions=self._functions,
            sources={path: file.source() for path, file in self.files.items()},
            provided=self.provided.compiled(),
            refused=course.refused_imports,
            calls=calls,
            data=self._data,
            abandoned=self._abandoned,
        )

    def run(self, calls: list[Invocation], sandbox: Sandbox, allowance: Allowance) -> list[Output]:
        while True:
            order = self.order(calls)
            imported, *outputs = sandbox.run(order, self._stages, allowance)
            stopped = imported.fault if imported.failed_by(*_STOPS_AN_IMPORT) else None
            if not stopped or len(order.abandoned) == MOST_ABANDONED:
                break
            self._abandoned = [*order.abandoned, stopped]
        if imported.fault or not outputs:
            fault = imported.fault or Fault(Kind.EXIT, "it left no result")
            outputs = [replace(imported, fault=replace(fault, importing=True, cause=None))] * len(
                calls
            )
        else:
            outputs = [_after(imported, output) for output in _believed(outputs)]
        return [unless_a_library_is_missing(output, self.provided.bundle) for output in outputs]

    def upload(self) -> dict[str, bytes]:
        own = {str(file.entry.path): file.entry.read() for file in self.files.values()}
        return self._data | own

    def place(self, place: Place | None) -> str:
        file = self.files.get(place[0]) if place else None
        return file.place(place[1]) if file and place else ""

    def definition(self, function: str) -> Place | None:
        lines = ((path, file.definition(function)) for path, file in self.files.items())
        return next(((path, line) for path, line in lines if line), None)

    def excerpt(self, place: Place, before: int, after: int) -> list[tuple[int, str]]:
        file = self.files.get(place[0])
        return file.excerpt(place[1], before, after) if file else []

    def could_hold(self, numbers: Sequence[float]) -> bool:
        code = "\n".join(file.text for file in self.files.values())
        written = {False, True, *map(float, _NUMBER.findall(code))}
        return bool(self._data or _ENCODED.search(code)) or written.issuperset(map(abs, numbers))

    def advice(self, fault: Fault) -> str:
        if missing := missing_library(fault.detail, self.provided.bundle):
            return f"This is not your fault: {missing.detail}."
        if fault.detail.startswith("ModuleNotFoundError"):
            listed = self.provided.bundle.course.problems[self.provided.problem].provides
            return (
                "If that module is your own, upload it too. Otherwise it is not offered for this "
                f"problem: use the libraries that the statement {', '.join(['lists', *listed])}."
            )
        if fault.detail.startswith(("PermissionError", "FileNotFoundError")):
            return (
                "Graded code can read the files of your upload and of the handout, by a relative "
                "path, and can write only in its current folder."
            )
        return ""

    @cached_property
    def _stages(self) -> Stages:
        return self.provided.stages([file.text for file in self.files.values()])


def _data_for(
    files: dict[str, SourceFile],
    entries: list[Entry],
    written: list[SourceFile],
    provided: Provided,
) -> Files:
    """By path in the upload. The handout's go beside the main file, where it has none."""
    mentions = Mentions("\n".join(file.text for file in files.values()))
    folder, data = next(iter(files.values())).path.parent, {}
    for name, content in provided.handout_files.items() if mentions.include_any_data() else ():
        path = PurePosixPath(name)
        if mentions.include(path):
            data[str(folder / path)] = data[str(folder / path.name)] = content
    for entry in entries:
        if mentions.include(entry.path):
            with suppress(UploadError):  # if it is needed, the code will say that it is missing
                data[str(entry.path)] = entry.read()
    for file in written:
        if mentions.include(file.path):
            data[str(file.path)] = file.written_text().encode(errors="replace")
    return data


def _after(imported: Output, output: Output) -> Output:
    if output.failed_by(*_STOPS_AN_IMPORT) and output.fault:  # it was importing a helper
        output = replace(output, fault=replace(output.fault, cause=None))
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
