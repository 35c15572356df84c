"""A student's Python file or notebook, as cells of code."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from autograder.errors import UploadError
from autograder.upload.unpack import Entry

MAX_CODE_BYTES = 2**20
MAX_NOTEBOOK_BYTES = 50 * 2**20  # with its saved outputs

_SUFFIX = re.compile(r"(\.py|\.ipynb)+(\.txt|\.json)?$", re.IGNORECASE)
_COPY_MARKS = re.compile(r"^(copy of )+|( ?\(\d+\)|[ -]+copy( \d+)?|[ -]\d+)+$")
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file")


def is_source(entry: Entry) -> bool:
    return bool(_SUFFIX.search(entry.path.name))


@dataclass(frozen=True)
class SourceFile:
    entry: Entry

    @property
    def path(self) -> PurePosixPath:
        return self.entry.path

    @cached_property
    def stem(self) -> str:
        return _SUFFIX.sub("", self.path.name)

    @cached_property
    def meant_name(self) -> str:
        """`svm`, for `SVM (1).py.txt`."""
        return _COPY_MARKS.sub("", self.stem.lower().strip())

    @cached_property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.path.name.lower()

    @property
    def is_in_inner_zip(self) -> bool:
        return any(folder.suffix.lower() == ".zip" for folder in self.path.parents)

    @cached_property
    def cells(self) -> list[str]:
        """A notebook's cells, those without Python left empty; or the whole file as one."""
        self._refuse_over(
            self.entry.size, MAX_NOTEBOOK_BYTES if self.is_notebook else MAX_CODE_BYTES
        )
        # Stray bytes can stand only in comments and strings, where replacing them is harmless.
        text = self.entry.read().decode("utf-8-sig", errors="replace")
        cells = [*self._notebook_cells(text), ""] if self.is_notebook else [text]
        self._refuse_over(sum(len(cell) + 1 for cell in cells), MAX_CODE_BYTES)
        return [re.sub(r"\r\n?", "\n", cell) for cell in cells]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.cells)

    def definition(self, function: str) -> int | None:
        """The line of `text` with the last definition of this function."""
        if function not in self.text:
            return None
        for pattern in (rf"^def +{function}\b", rf"^[ \t]*def +{function}\b", rf"^{function} *="):
            if found := list(re.finditer(pattern, self.text, re.MULTILINE)):
                return self.text.count("\n", 0, found[-1].start()) + 1
        return None

    def defines(self, function: str) -> bool:
        return self.definition(function) is not None

    def place(self, line: int) -> str:
        """A line of `text`, as the student would look for it."""
        if not self.is_notebook:
            return f"{self.path.name}, line {line}"
        index, line = self._within_cell(line)
        return f"{self.path.name}, cell {index + 1}, line {line}"

    def excerpt(self, line: int, before: int, after: int) -> list[tuple[int, str]]:
        index, line = self._within_cell(line)
        numbered = enumerate(self.cells[index].split("\n"), 1)
        return [(n, text) for n, text in numbered if line - before <= n <= line + after]

    def _within_cell(self, line: int) -> tuple[int, int]:
        for index, cell in enumerate(self.cells[:-1]):
            if line <= (length := cell.count("\n") + 1):
                return index, line
            line -= length
        return len(self.cells) - 1, line

    def _notebook_cells(self, text: str) -> list[str]:
        try:
            return [
                _python_in("".join(cell["source"])) if cell["cell_type"] == "code" else ""
                for cell in json.loads(text)["cells"]
            ]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise UploadError(
                f"{self.path} is not a readable notebook. Download it again as .ipynb, or as .py."
            ) from error

    def _refuse_over(self, size: int, limit: int) -> None:
        if size > limit:
            raise UploadError(
                f"{self.path} is over {limit >> 20} MB. Take data and outputs out of it."
            )


def _python_in(cell: str) -> str:
    magic = re.match(r"\s*%%(\w+).*", cell)
    if magic and magic[1] not in _PYTHON_CELL_MAGICS:
        return ""
    code = "\n" * magic[0].count("\n") + cell[magic.end() :] if magic else cell
    # As in a notebook, a cell may be indented as a whole.
    indent = re.match(r"(?:[ \t]*\n)*([ \t]*)", code)
    return re.sub(rf"(?m)^{indent[1]}", "", code) if indent and indent[1] else code
