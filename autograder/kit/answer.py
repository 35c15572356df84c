"""Reads what a student returned: type first, then shape, then values."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from autograder.kit.rubric import Failure
from autograder.wire import Opaque

_LARGEST = 1e100  # beyond it, squares overflow


class Malformed(Failure):
    """The result has the wrong type or shape, or is not finite."""

    def __init__(self, message: str, where: str) -> None:
        super().__init__(f"{message} ({where})." if where else f"{message}.")


class Answer:
    """A returned value, or a part of one. Each method gives it in one form or fails the check."""

    def __init__(self, value: Any, name: str, where: str = "") -> None:
        self.value, self._name, self._where = value, name, where

    def __getitem__(self, field: str) -> "Answer":
        if not isinstance(self.value, dict):
            raise self.malformed(f"a record (such as a dict) with the field `{field}`")
        if field not in self.value:
            raise Malformed(f"{self._name} has no field `{field}`", self._where)
        return Answer(self.value[field], f"`{field}` in {self._name}", self._where)

    def items(self, count: int | None = None) -> list["Answer"]:
        """The parts of a sequence, or the rows of an array."""
        value = self.value
        is_sequence = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)
        if not is_sequence or count not in (None, len(value)):
            raise self.malformed("a sequence" if count is None else f"a sequence of {count} items")
        return [
            Answer(item, f"item {index} of {self._name}", self._where)
            for index, item in enumerate(value)
        ]

    def number(self) -> float:
        return float(self._numbers("a number", lambda array: array.size == 1).item())

    def vector(self, length: int | None = None, finite: bool = True) -> np.ndarray:
        """Shape (n,), from a list, a row or a column."""
        return self._numbers(
            "a vector" if length is None else f"a vector of {length} numbers",
            lambda array: array.squeeze().ndim <= 1 and length in (None, array.size),
            finite,
        ).ravel()

    def matrix(
        self, rows: int | None = None, columns: int | None = None, finite: bool = True
    ) -> np.ndarray:
        """Two dimensions; a single row or column may be flat, and no rows may be `[]`."""
        sizes = " x ".join(str(n) if n is not None else x for n, x in ((rows, "m"), (columns, "n")))

        def shaped(array: np.ndarray) -> np.ndarray:
            if array.size == 0:
                return array.reshape(0, columns or 0)
            if array.ndim < 2:
                is_column = columns == 1 or (rows == array.size and columns is None)
                return array.reshape((-1, 1) if is_column else (1, -1))
            return array[..., 0] if array.shape[2:] == (1,) else array

        def fits(array: np.ndarray) -> bool:
            shape = shaped(array).shape
            return len(shape) == 2 and rows in (None, shape[0]) and columns in (None, shape[1])

        return shaped(self._numbers(f"an array of shape {sizes}", fits, finite))

    def is_matrix(self, columns: int) -> bool:
        array = _as_array(self.value)
        return array is not None and array.shape[1:] == (columns,)

    def indices(self) -> np.ndarray:
        """Whole numbers, sorted and each once."""
        if _is_mask(self.value):
            raise Malformed(f"{self._name} holds True and False; expected indices", self._where)
        values = self.vector()
        if np.any(values != np.round(values)) or np.any(np.abs(values) > 2**53):
            raise self.malformed("whole numbers")
        return np.unique(values).astype(int)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.malformed("a string")
        return self.value

    def malformed(self, expected: str) -> Malformed:
        message = f"{self._name} is {_describe(self.value)}; expected {expected}"
        return Malformed(message, self._where)

    def _numbers(
        self, expected: str, fits: Callable[[np.ndarray], bool], finite: bool = True
    ) -> np.ndarray:
        array = _as_array(self.value)
        if array is None or not fits(array):
            raise self.malformed(expected)
        array = array.astype(float)
        if finite and np.isnan(array).any():
            raise Malformed(f"{self._name} holds NaN; expected finite numbers", self._where)
        if finite and np.any(np.abs(array) > _LARGEST):
            message = f"{self._name} holds infinite or overflowing values; expected finite numbers"
            raise Malformed(message, self._where)
        return array


def _as_array(value: Any) -> np.ndarray | None:
    """`value` as a numeric array. Among numbers, an array of one element counts as a number."""
    if isinstance(value, list) and _holds_only_numbers(value):
        with suppress(ValueError):  # rows of unequal length
            return np.array(value, None if set(map(type, value)) == {bool} else float)
    if isinstance(value, list):
        parts = [_as_array(item) for item in value]
        arrays = [part for part in parts if part is not None]
        if len(arrays) < len(parts):
            return None
        if all(part.size == 1 for part in arrays):
            return np.array([part.item() for part in arrays])
        return np.array(arrays) if len({part.shape for part in arrays}) == 1 else None
    return np.asarray(value) if isinstance(value, int | float | np.ndarray) else None


def _holds_only_numbers(items: list[Any]) -> bool:
    """Directly or in lists. It is the usual case, which numpy converts at once."""
    flat = chain.from_iterable(items) if set(map(type, items)) == {list} else items
    return set(map(type, flat)) <= {int, float, bool}


def _is_mask(value: Any) -> bool:
    array = _as_array(value)
    return array is not None and array.size > 0 and array.dtype == bool


def _describe(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, Opaque):
        return f"of type {value.type_name[:60]}"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, list):
        array = _as_array(value)
        if array is not None and array.ndim > 1:
            return f"a nested sequence of shape {array.shape}"
        return f"a sequence of {len(value)} items{', not all numbers' if array is None else ''}"
    if isinstance(value, str | dict):
        return "a string" if isinstance(value, str) else "a dict"
    return "a single value"
