"""Finds each problem's file, and the helpers that it uses, among those of an upload."""

import re
from collections.abc import Iterable, Sequence

from autograder.course.settings import Course
from autograder.errors import UploadError
from autograder.runtimes.python.source_file import SourceFile, is_source
from autograder.upload.unpack import MAX_SOURCE_BYTES, Entry

MAX_SOURCE_FILES = 1000
_WORD = re.compile(r"\w+")

_WRONG_FORMS = {
    (".m", ".mlx"): "MATLAB code; this assignment is graded in Python, so fill in the template",
    (
        ".r",
        ".rmd",
        ".jl",
    ): "not Python; this assignment is graded in Python, so fill in the template",
    (".rar", ".7z"): "an archive that is not opened; upload a .zip",
    (".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2"): "a corrupt or deeply nested archive, or an "
    "archive that is not opened; zip your files again",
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
        self.written = [each for file in self.files for each in file.written_files()]
        uploaded = {file.path for file in self.files}
        self.files += [
            file
            for file in self.written
            if file.path.suffix == ".py" and file.path not in uploaded and file.stem not in withheld
        ]

    def files_for(self, name: str, functions: Sequence[str], stub: str) -> dict[str, SourceFile]:
        """The problem's own file and then its helpers, by the path under which each is imported.

        Raises UploadError if its file is missing, or if two could be meant.
        """
        main = self._main_file(name, functions, stub)
        files = {f"{name}.py": main}
        importable, pending = self._importable(main), [main.text]
        words = {"__init__"}
        while pending:
            # Any word may name a module: dynamic imports are caught, and a spare file is harmless.
            words.update(_WORD.findall(pending.pop()))
            for path, helper in importable.items():
                if path not in files and words.issuperset(_WORD.findall(path.removesuffix(".py"))):
                    pending.append(helper.text)
                    files[path] = helper
        return files

    def _importable(self, main: SourceFile) -> dict[str, SourceFile]:
        """The other files, by each path under which `main` might import them. Nearest first."""
        paths: dict[str, SourceFile] = {}
        others = [file for file in self.files if not file.damage and file is not main]
        others.sort(key=lambda file: (file.is_in_inner_archive, file.is_notebook))
        for folder in main.path.parents:
            for file in others:
                if file.path.is_relative_to(folder):
                    inside = file.path.relative_to(folder).with_name(f"{file.stem}.py")
                    paths.setdefault(str(inside), file)
        for file in others:  # students also put folders on sys.path, and save copies
            if file.stem != "__init__":
                paths.setdefault(f"{file.stem}.py", file)
                paths.setdefault(f"{file.meant_name}.py", file)
            for folder in list(file.path.parents)[1:]:
                paths.setdefault(str(file.path.relative_to(folder).with_suffix(".py")), file)
        return paths

    def _main_file(self, name: str, functions: Sequence[str], stub: str) -> SourceFile:
        def is_stub(file: SourceFile) -> bool:
            return file.text.split() == stub.split() or not file.text.strip()

        def is_work(file: SourceFile) -> bool:
            return not is_stub(file) and any(map(file.defines, functions))

        readable = [file for file in self.files if not file.damage]
        named = [file for file in readable if file.meant_name == name]
        from_named = [file for file in readable if file.entry in [each.entry for each in named]]
        others = [file for file in readable if file.meant_name not in self.course.problems]
        # A file of the right name wins. Failing that, one such as hw2.ipynb may hold the functions.
        candidates = (
            list(filter(is_work, named))
            or list(filter(is_work, from_named))
            or [file for file in named if not is_stub(file)]
            or list(filter(is_work, others))
        )
        if not candidates:
            for file in sorted(self.files, key=lambda file: file.meant_name != name):
                is_possible = file.meant_name == name or file.meant_name not in self.course.problems
                if file.damage and is_possible:
                    raise UploadError(file.damage)
            candidates = named[:1]
        if not candidates:
            raise UploadError(f"{name}.py is missing. {self._why_missing(name, functions)}")
        return _the_one(candidates, name)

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


def _the_one(candidates: list[SourceFile], name: str) -> SourceFile:
    # An archive of an earlier version often lies beside the files themselves.
    candidates = [file for file in candidates if not file.is_in_inner_archive] or candidates
    # The functions may be spread over a notebook and the files that it imports or writes.
    candidates = [f for f in candidates if not _is_used_by_another(f, candidates)] or candidates
    distinct: dict[tuple[str, ...], SourceFile] = {}
    for file in sorted(candidates, key=lambda file: not file.is_notebook):  # before its export
        distinct.setdefault(tuple(file.code_lines), file)
    if len(distinct) > 1:
        listed = " and ".join(sorted(str(file.path) for file in distinct.values())[:4])
        raise UploadError(
            f"{listed} differ, and each could be your {name}.py. "
            "Remove all but the one to be graded, and upload again."
        )
    return next(iter(distinct.values()))


def _is_used_by_another(file: SourceFile, candidates: list[SourceFile]) -> bool:
    use = re.compile(rf"(?m)^\s*(from|import|%run) [^#\n]*\b{re.escape(file.stem)}\b")
    return any(use.search(other.text) for other in candidates if other.stem != file.stem)
