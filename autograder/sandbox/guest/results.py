"""Reduces whatever a student returns to numbers, strings, arrays, lists and dicts."""

import dataclasses
import numbers
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np

from autograder.wire import Opaque, extent

MAX_DEPTH = 12
_ABSENT = object()


class TooLarge(Exception):
    """The result is past the limit; found out before it is copied."""


def plain_result(value: Any, fields: tuple[str, ...], max_bytes: int) -> Any:
    """`value` as plain data. Of a record only `fields` are read, so extra ones do no harm."""
    room = max_bytes // 8
    too_many = f"over {room:,} values"

    def spend(count: int, what: str) -> None:
        nonlocal room
        room -= count
        if room < 0:
            raise TooLarge(what)

    def plain(item: Any, depth: int) -> Any:
        spend(1, too_many)
        if isinstance(item, np.generic) and item.dtype.kind in "biuf":
            return float(item) if item.dtype.kind == "f" else item.item()
        if item is None or isinstance(item, bool | str):
            return item
        if isinstance(item, int):
            return int(item) if abs(item) < 2**63 else float("inf")
        if isinstance(item, numbers.Real | Decimal):
            return float(item)
        if depth > MAX_DEPTH:
            return Opaque("deeply nested container")
        if hasattr(item, "toarray"):
            spend(extent(item.shape), f"a matrix of shape {item.shape}")
            item = item.toarray()
        elif type(item).__module__ == "cvxopt.base":  # dense or sparse
            spend(extent(item.size), f"a matrix of shape {item.size}")
            item = np.asarray(sys.modules["cvxopt"].matrix(item))
        elif hasattr(item, "__array__"):
            item = np.asarray(item)
            spend(extent(item.shape), f"an array of shape {item.shape}")
        if isinstance(item, np.ndarray):
            if item.dtype.kind == "c":
                return Opaque("complex number")
            return item if item.dtype.kind in "biuf" else plain(item.tolist(), depth + 1)
        if dataclasses.is_dataclass(item):
            item = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
        if isinstance(item, Mapping):
            return {_key(key): plain(part, depth + 1) for key, part in item.items()}
        if type(item).__module__.startswith("cvxpy"):
            return Opaque("cvxpy expression (its numbers are in .value)")
        if isinstance(item, Iterable) or (
            hasattr(item, "__getitem__") and hasattr(item, "__len__")
        ):
            parts = list(islice(item, room + 1))  # it may never end
            if len(parts) > room:
                raise TooLarge(too_many)
            return [plain(part, depth + 1) for part in parts]
        return Opaque(type(item).__name__)

    if fields:
        found = {name: _field(value, name) for name in fields}
        record = {name: part for name, part in found.items() if part is not _ABSENT}
        if record or isinstance(value, Mapping):
            return {name: plain(part, 1) for name, part in record.items()}
        return None if value is None else Opaque(type(value).__name__)
    return plain(value, 0)


def _field(record: Any, name: str) -> Any:
    if isinstance(record, Mapping):
        return record.get(name, _ABSENT)
    return getattr(record, name, _ABSENT)


def _key(key: Any) -> Any:
    return int(key) if isinstance(key, int | np.integer) else str(key)
