"""A student's Python file or notebook, as cells of code."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from autograder.errors import UploadError
from autograder.runtimes.python import notebook
from autograder.runtimes.python.order import Source
from autograder.upload.unpack import Entry, is_archive

MAX_CODE_BYTES = 2**20
MAX_NOTEBOOK_BYTES = 50 * 2**20  # with its saved outputs

_SUFFIX = re.compile(r"(\.py|\.ipynb)+(\.txt|\.json)?$", re.IGNORECASE)
_COPY_MARKS = re.compile(r"^(copy of )+|( ?\(\d+\)|[ -]+copy( \d+)?|[ -]\d+)+$")
_WRITEFILE = re.compile(r"""\s*%%(?:writefile|file) +(-a +|--append +)?["']?([^"'\n]*[^"'\s]).*""")


def is_source(entry: Entry) -> bool:
    return bool(_SUFFIX.search(entry.path.name))


@dataclass(frozen=True)
class SourceFile:
    entry: Entry
    written_as: PurePosixPath | None = None  # for a file that this notebook writes by %%writefile

    @property
    def path(self) -> PurePosixPath:
        return self.written_as or self.entry.path

    @cached_property
    def stem(self) -> str:
        return _SUFFIX.sub("", self.path.name)

    @cached_property
    def meant_name(self) -> str:
        """`svm`, for `SVM (1).py.txt`."""
        return _COPY_MARKS.sub("", self.stem.lower().strip())

    @cached_property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.entry.path.name.lower()

    @property
    def is_in_inner_archive(self) -> bool:
        return any(map(is_archive, self.path.parents))

    @cached_property
    def damage(self) -> str:
        """Why it cannot be read, if it cannot."""
        try:
            self._all_cells  # noqa: B018
        except UploadError as error:
            return str(error)
        return ""

    @cached_property
    def cells(self) -> list[str]:
        """Its own. The others are left blank, so that every line keeps its number."""
        own = self._cells_of(self.written_as)
        return [
            own[index] if index in own else "\n" * cell.count("\n")
            for index, cell in enumerate(self._all_cells)
        ]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.cells)

    @cached_property
    def code_lines(self) -> list[str]:
        return notebook.code_lines(self.text)

    def source(self) -> Source:
        is_notebook = len(self.cells) > 1 or notebook.is_export(self.text)
        return Source(str(self.path), self.cells, is_notebook)

    def written_files(self) -> list["SourceFile"]:
        """What its %%writefile cells write, Python or not."""
        if self.damage or self.written_as:
            return []
        targets = dict.fromkeys(filter(None, map(self._target, self._all_cells)))
        files = [SourceFile(self.entry, target) for target in targets]
        for file in files:
            vars(file)["_all_cells"] = self._all_cells  # so that the notebook is read only once
        return files

    def written_text(self) -> str:
        """Of a file that a notebook writes, as it would be on disk."""
        bodies = (cell.lstrip("\n") for cell in self._cells_of(self.written_as).values())
        return "".join(body if body.endswith("\n") else body + "\n" for body in bodies)

    def definition(self, function: str) -> int | None:
        """The line of `text` with the last definition of this function."""
        if function not in self.text:
            return None
        in_exported_cell = rf"^get_ipython\(\).*(\\n|['\"])def +{function}\b"
        indented = rf"^[ \t]*def +{function}\b"
        for pattern in (rf"^def +{function}\b", in_exported_cell, indented, rf"^{function} *="):
            if found := list(re.finditer(pattern, self.text, re.MULTILINE)):
                return self.text.count("\n", 0, found[-1].start()) + 1
        return None

    def defines(self, function: str) -> bool:
        return self.definition(function) is not None

    def place(self, line: int) -> str:
        """A line of `text`, as the student would look for it."""
        if not self.is_notebook:
            return f"{self.entry.path.name}, line {line}"
        index, line = self._within_cell(line)
        return f"{self.entry.path.name}, cell {index + 1}, line {line}"

    def excerpt(self, line: int, before: int, after: int) -> list[tuple[int, str]]:
        text = self.text
        if self.is_notebook:
            index, line = self._within_cell(line)
            text = self._all_cells[index]
        numbered = enumerate(text.split("\n"), 1)
        return [(number, code) for number, code in numbered if -before <= number - line <= after]

    @cached_property
    def _all_cells(self) -> list[str]:
        limit = MAX_NOTEBOOK_BYTES if self.is_notebook else MAX_CODE_BYTES
        self._refuse_over(self.entry.size, limit)
        # Stray bytes can stand only in comments and strings, where replacing them is harmless.
        text = self.entry.read().decode("utf-8-sig", errors="replace")
        if not self.is_notebook:
            return notebook.export_cells(re.sub(r"\r\n?", "\n", text))
        try:
            cells = [*notebook.notebook_cells(text), ""]
        except ValueError as error:
            raise UploadError(
                f"{self.path} is not a readable notebook. Download it again as .ipynb, or as .py."
            ) from error
        self._refuse_over(sum(len(cell) + 1 for cell in cells), MAX_CODE_BYTES)
        return [re.sub(r"\r\n?", "\n", cell) for cell in cells]

    def _cells_of(self, target: PurePosixPath | None) -> dict[int, str]:
        """Those that make up a written file, or else the rest, by index."""
        found: dict[int, str] = {}
        for index, cell in enumerate(self._all_cells):
            if self._target(cell) != target:
                continue
            magic = _WRITEFILE.match(cell)
            if magic and not magic[1]:
                found.clear()  # it writes the file anew
            found[index] = "\n" * magic[0].count("\n") + cell[magic.end() :] if magic else cell
        return found

    def _target(self, cell: str) -> PurePosixPath | None:
        if not (magic := _WRITEFILE.match(cell)):
            return None
        path = PurePosixPath(magic[2].replace("\\", "/"))
        is_elsewhere = path.is_absolute() or ".." in path.parts
        return self.entry.path.parent / (path.name.strip(".") or "file" if is_elsewhere else path)

    def _within_cell(self, line: int) -> tuple[int, int]:
        for index, cell in enumerate(self.cells[:-1]):
            if line <= (length := cell.count("\n") + 1):
                return index, line
            line -= length
        return len(self.cells) - 1, line

    def _refuse_over(self, size: int, limit: int) -> None:
        if size > limit:
            raise UploadError(
                f"{self.path} is over {limit >> 20} MB. Take data and outputs out of it."
            )
