"""Helps the report scripts to read the data files, and your results in any form that is accepted.

Each reader of a file takes one that was opened with "rb".
"""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.io.matlab import loadmat, matfile_version

_CELL = re.compile(r"[^\s,;|\"']+")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
# A letter, perhaps of another encoding, before any digit; or a header's underline.
_WORD = re.compile(r"\D*([^\W\d]|\N{REPLACEMENT CHARACTER})|[-=]{3}")
# What programs write in place of a number.
_MISSING = re.compile(
    r"[-+]?(nan|inf|infinity)(\(\w*\))?|[#<]?n[/.]?a[.>]?|null|none|missing|#\S+[!?]|#nv", re.I
)
# A "#" starts a comment, unless it is a spreadsheet's #DIV/0!, #N/A or ####.
_COMMENT = re.compile(r"(?<!#)#(?![A-Z/0]{3}|[^\sa-z]+[!?]|(?i:n/?[av])\b|#+[,;\t|]).*")


class Split(NamedTuple):
    X: Any
    y: np.ndarray
    X_test: Any
    y_test: np.ndarray


def read_news(file: BinaryIO) -> Split:
    """news.mat: documents as sparse rows of float64."""
    found = {name.lower(): value for name, value in _read_mat(file).items()}
    parts = []
    for half in ("train", "test"):
        X = sp.csr_array(_variable(found, f"x_{half}"), dtype=float)
        parts += [X, _labels(_variable(found, f"y_{half}"), X, half)]
    return _checked(Split(*parts))


def read_sets(file: BinaryIO) -> dict[int, Split]:
    """data_ps3_2.mat: sets 1 to 4, by number."""
    found = _read_mat(file, simplify_cells=True)
    sets = {}
    for index in range(1, 5):
        parts = []
        for name in (f"set{index}_train", f"set{index}_test"):
            X = np.array(_variable(_variable(found, name), "X"), dtype=float, order="C")
            parts += [X, _labels(_variable(found[name], "y"), X, name)]
        sets[index] = _checked(Split(*parts))
    return sets


def read_train(file: BinaryIO) -> tuple[np.ndarray, np.ndarray]:
    """train.txt: rows of x1, x2, y."""
    table = _table(file, 3)
    return table[:, :2], _labels(table[:, 2], table, "the third column")


def read_test(file: BinaryIO) -> np.ndarray:
    """test.txt: rows of x1, x2."""
    return _table(file, 2)


def vector(value: Any) -> np.ndarray:
    """The numbers of a list, a generator, a matrix of any kind or one number, as a flat array."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    elif type(value).__module__ == "cvxopt.base":  # dense or sparse, and stored by columns
        rows, columns = value.size
        value = [[value[row, column] for column in range(columns)] for row in range(rows)]
    elif hasattr(value, "__array__"):
        value = np.asarray(value)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.astype(float).ravel()
    if isinstance(value, np.ndarray):
        return vector(value.tolist())
    if isinstance(value, str):  # it would iterate for ever
        raise TypeError(f"expected numbers, not the text {value!r}")
    if isinstance(value, Iterable) or hasattr(value, "__len__"):
        return np.concatenate([np.empty(0), *map(vector, value)])
    return np.array([float(value)])


def number(value: Any) -> float:
    """A number, which may be in an array of one."""
    return vector(value).item()


def field(record: Any, name: str) -> np.ndarray:
    """A field of a dict or of any other record, as a flat array."""
    return vector(record[name] if isinstance(record, Mapping) else getattr(record, name))


def _read_mat(file: BinaryIO, simplify_cells: bool = False) -> dict[str, Any]:
    # Octave writes plain HDF5. MATLAB's -v7.3 puts a header of version 2 before it.
    if file.read(4) == b"\x89HDF" or matfile_version(file)[0] == 2:
        raise ValueError(
            "it is a v7.3 (HDF5) file; load it, and save it again with save(..., '-v7')"
        )
    return loadmat(file, simplify_cells=simplify_cells)


def _table(file: BinaryIO, columns: int) -> np.ndarray:
    """Numbers, however they are separated. Titles and a header may stand above them."""
    text = file.read().decode("utf-8-sig", errors="replace").replace("\N{MINUS SIGN}", "-")
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as UTF-8")
    written = text.splitlines()
    lines = [_plain(line, columns) for line in written]
    first_row = next((line for line in lines if _row(line, columns)), "")
    rows = []
    for index, line in enumerate(lines):
        if row := _row(line, columns):
            rows.append(row)
        elif _CELL.search(line) and (rows or not _is_heading(line, first_row)):
            shown = written[index].strip()[:60]
            advice = "" if rows else ". If it is a title, start it with '# '"
            raise ValueError(f"line {index + 1} is {shown!r}; expected {columns} numbers{advice}")
    if not rows:
        raise ValueError(f"expected rows of {columns} finite numbers")
    return np.array(rows)


def _plain(line: str, columns: int) -> str:
    """The line without its comment, and with points for its decimal commas."""
    line = _COMMENT.sub("", line)
    if re.search("[;\t|]", line) or line.count('"') == 2 * columns:
        # Something else separates the cells, so a comma is a decimal point.
        return re.sub(r"(?<=\d),(?=\d)", ".", line)
    if re.search('",|,"', line):  # only the cells that hold a comma are quoted
        return re.sub(r'("[-+]?\d+),(?=\d)', r"\1.", line)
    return line


def _row(line: str, columns: int) -> list[float] | None:
    cells = _CELL.findall(line)
    if len(cells) != columns or not all(map(_NUMBER.fullmatch, cells)):
        return None
    row = [float(cell) for cell in cells]
    return row if all(map(math.isfinite, row)) else None


def _is_heading(line: str, first_row: str) -> bool:
    """Whether a line above the first whole row is a title or a header, and not a damaged row."""
    values = words = 0
    for cell in _CELL.findall(line):
        if _NUMBER.fullmatch(cell) or _MISSING.fullmatch(cell):
            values += 1
        elif _WORD.match(cell):
            words += 1
    if words == values:  # as in "Homework 2", but also in "failed,0.5"
        return _separators(line) != _separators(first_row)
    return words > values


def _separators(line: str) -> list[str]:
    return [gap.strip(" \"'") for gap in _CELL.split(line)]


def _variable(found: Any, name: str) -> Any:
    if not isinstance(found, dict) or name not in found:
        raise ValueError(f"it holds no `{name}`")
    return found[name]


def _labels(values: Any, X: Any, where: str) -> np.ndarray:
    y = np.array(values, dtype=float).ravel()
    if X.ndim != 2 or len(y) != X.shape[0]:
        raise ValueError(f"{where} has {len(y)} labels for data of shape {X.shape}")
    if set(y) != {-1, 1}:
        raise ValueError(f"the labels in {where} must be -1 and +1, and both must occur")
    return y


def _checked(split: Split) -> Split:
    if split.X.shape[1] != split.X_test.shape[1]:
        raise ValueError("the training and test rows differ in length")
    if not np.isfinite(split.X.sum() + split.X_test.sum()):
        raise ValueError("it holds NaN or infinite values")
    return split
