"""Helps the report scripts to read the data files. Each reader takes a file opened with "rb"."""

import re
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.io import loadmat

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


class Split(NamedTuple):
    X: Any
    y: np.ndarray
    X_test: Any
    y_test: np.ndarray


def read_news(file: BinaryIO) -> Split:
    """news.mat: documents as sparse rows of float64."""
    found = {name.lower(): value for name, value in loadmat(file).items()}
    parts = []
    for half in ("train", "test"):
        X = sp.csr_array(_variable(found, f"x_{half}"), dtype=float)
        parts += [X, _labels(_variable(found, f"y_{half}"), X, half)]
    return _checked(Split(*parts))


def read_sets(file: BinaryIO) -> dict[int, Split]:
    """data_ps3_2.mat: sets 1 to 4, by number."""
    found = loadmat(file, simplify_cells=True)
    sets = {}
    for number in range(1, 5):
        parts = []
        for name in (f"set{number}_train", f"set{number}_test"):
            X = np.array(_variable(_variable(found, name), "X"), dtype=float, order="C")
            parts += [X, _labels(_variable(found[name], "y"), X, name)]
        sets[number] = _checked(Split(*parts))
    return sets


def read_train(file: BinaryIO) -> tuple[np.ndarray, np.ndarray]:
    """train.txt: rows of x1, x2, y."""
    table = _table(file, 3)
    return table[:, :2], _labels(table[:, 2], table, "the third column")


def read_test(file: BinaryIO) -> np.ndarray:
    """test.txt: rows of x1, x2."""
    return _table(file, 2)


def field(record: Any, name: str) -> np.ndarray:
    """A field of a dict or of any other record, as a flat array."""
    value = record[name] if isinstance(record, dict) else getattr(record, name)
    return np.array(sorted(value) if isinstance(value, set) else value, dtype=float).ravel()


def _table(file: BinaryIO, columns: int) -> np.ndarray:
    """Numbers, however they are separated. Titles and a header may stand above them."""
    text = file.read().decode("utf-8-sig", errors="replace").replace("\N{MINUS SIGN}", "-")
    if "\0" in text:
        raise ValueError("it is not UTF-8 text; save it as UTF-8")
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        # A "#" starts a comment, unless it is a spreadsheet's #DIV/0! or #N/A.
        cells = _cells(re.sub(r"#(?![A-Z/0]{3}).*", "", line), columns)
        numeric = [bool(_NUMBER.fullmatch(cell)) for cell in cells]
        if len(cells) == columns and all(numeric):
            rows.append([float(cell) for cell in cells])
        elif cells and (rows or sum(numeric) >= max(len(cells) - 1, 2)):
            raise ValueError(f"line {number} is {line.strip()[:60]!r}; expected {columns} numbers")
    if not rows or not np.isfinite(rows).all():
        raise ValueError(f"expected rows of {columns} finite numbers")
    return np.array(rows)


def _cells(line: str, columns: int) -> list[str]:
    if re.search("[;\t|]", line) or line.count('"') == 2 * columns:
        # Something else separates the cells, so a comma is a decimal point.
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)
    return re.findall(r"[^\s,;|\"']+", line)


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
