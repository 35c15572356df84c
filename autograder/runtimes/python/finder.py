"""Finds each problem's file, and the helpers that it uses, among those of an upload."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from autograder.course.settings import Course
from autograder.errors import UploadError
from autograder.runtimes.python.source_file import SourceFile, is_source
from autograder.upload.unpack import MAX_SOURCE_BYTES, Entry

MAX_SOURCE_FILES = 1000

_WRONG_FORMS = {
    (".m", ".mlx"): "MATLAB code; this assignment is graded in Python, so fill in the template",
    (
        ".r",
        ".rmd",
        ".jl",
    ): "not Python; this assignment is graded in Python, so fill in the template",
    (".tar", ".gz", ".tgz", ".rar", ".7z"): "an archive that is not opened; upload a .zip",
    (".zip",): "a corrupt or deeply nested zip; zip your files again",
    (
        ".pdf",
        ".doc",
        ".docx",
        ".rtf",
        ".html",
    ): "a document (PDF or the like); upload your code too",
}


class Finder:
    """Raises UploadError if the upload as a whole is refused."""

    def __init__(self, entries: list[Entry], course: Course, provided: Iterable[str]) -> None:
        self.course, self.entries = course, entries
        # Grading uses the course's own copies of what it provides, whatever became of these.
        withheld = {name for each in course.problems.values() for name in each.provides}
        withheld.update(provided, course.refused_imports)
        files = (SourceFile(entry) for entry in self.entries if is_source(entry))
        self.files = [f for f in files if withheld.isdisjoint([f.meant_name, *f.path.parts[:-1]])]
        size = sum(file.entry.size for file in self.files)
        if len(self.files) > MAX_SOURCE_FILES or size > MAX_SOURCE_BYTES:
            raise UploadError(
                f"The upload holds over {MAX_SOURCE_FILES:,} source files, or over "
                f"{MAX_SOURCE_BYTES >> 20} MB of them. Upload only your own."
            )

    def files_for(self, name: str, functions: Sequence[str], stub: str) -> dict[str, SourceFile]:
        """The problem's own file and then its helpers, by the path under which each is imported.

        Raises UploadError if its file is missing, or if two could be meant.
        """
        main = self._main_file(name, functions, stub)
        files = {f"{name}.py": main}
        importable, pending = self._importable(main), [main.text]
        while pending:
            # Any word may name a module: dynamic imports are caught, and a spare file is harmless.
            words = {"__init__", *re.findall(r"\w+", pending.pop())}
            for path, helper in importable.items():
                if path not in files and words.issuperset(path.removesuffix(".py").split("/")):
                    with suppress(UploadError):  # if it is needed, its import will fail
                        pending.append(helper.text)
                        files[path] = helper
        return files

    def _importable(self, main: SourceFile) -> dict[str, SourceFile]:
        """The other files, by each path under which `main` might import them. Nearest first."""
        paths: dict[str, SourceFile] = {}
        others = [file for file in self.files if not file.is_notebook and file is not main]
        others.sort(key=lambda file: file.is_in_inner_zip)
        for folder in main.path.parents:
            for file in others:
                if file.path.is_relative_to(folder):
                    inside = file.path.relative_to(folder).with_name(f"{file.stem}.py")
                    paths.setdefault(str(inside), file)
        for file in others:  # students also put folders on sys.path, and save copies
            if file.stem != "__init__":
                paths.setdefault(f"{file.stem}.py", file)
                paths.setdefault(f"{file.meant_name}.py", file)
        return paths

    def _main_file(self, name: str, functions: Sequence[str], stub: str) -> SourceFile:
        def is_work(file: SourceFile) -> bool:
            with suppress(UploadError):
                return file.text.split() != stub.split() and any(map(file.defines, functions))
            return False

        named = [file for file in self.files if file.meant_name == name]
        written = [file for file in named if file.text.split() != stub.split()]
        # A file of the right name wins. Failing that, one such as hw2.ipynb may hold the functions.
        candidates = (
            list(filter(is_work, named))
            or written
            or [f for f in self.files if f.meant_name not in self.course.problems and is_work(f)]
            or named
        )
        # A zip of an earlier version often lies beside the files themselves.
        candidates = [file for file in candidates if not file.is_in_inner_zip] or candidates
        distinct = list({file.text.strip(): file for file in reversed(candidates)}.values())
        if len(distinct) > 1:
            listed = " and ".join(str(file.path) for file in distinct[::-1][:4])
            raise UploadError(
                f"{listed} differ, and each could be your {name}.py. "
                "Remove all but the one to be graded, and upload again."
            )
        if not distinct:
            raise UploadError(f"{name}.py is missing. {self._why_missing(name, functions)}")
        return distinct[0]

    def _why_missing(self, name: str, functions: Sequence[str]) -> str:
        present = {file.meant_name for file in self.files}
        own = next(each for each in self.course.assignments.values() if name in each.problems)
        if present.isdisjoint(own.problems):
            for other in self.course.assignments.values():
                if found := sorted(present.intersection(other.problems)):
                    return (
                        f"The upload holds {found[0]}.py, which belongs to {other.name}; "
                        f"upload your files for {own.name} here."
                    )
        for suffixes, advice in _WRONG_FORMS.items():
            for entry in self.entries:
                suspect = not self.files or entry.path.stem.lower() in (name, *functions)
                if suspect and entry.path.suffix.lower() in suffixes:
                    return f"{entry.path.name} is {advice}."
        return f"Upload a file of that name which defines {', '.join(functions)}."
