"""What another process would get of a value: a copy, but for what processes share."""

import io
import itertools
import mmap
import os
import pickle
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_in_transit: dict[int, Any] = {}
_numbers = itertools.count()


class Shared:
    """Every copy of it is the object itself, even one that went through a pipe."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_reference(self)


def copy_of(value: Any, *, shares_mappings: bool = False) -> Any:
    """With `shares_mappings`, an array on shared memory or a mapped file stays on it."""
    try:
        stream = io.BytesIO()
        _Pickler(stream, shares_mappings).dump(value)
        stream.seek(0)
        return pickle.load(stream)
    except MemoryError:
        raise
    except Exception:  # a fork needs no pickling, so a part that allows none is no error
        pass
    if type(value) in (tuple, list):
        return type(value)(copy_of(part, shares_mappings=shares_mappings) for part in value)
    if type(value) is dict:
        return {key: copy_of(part, shares_mappings=shares_mappings) for key, part in value.items()}
    return value


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, shares_mappings: bool) -> None:
        super().__init__(stream, protocol=4)  # 5 would keep an array read-only
        self._shares_mappings = shares_mappings

    def reducer_override(self, value: Any) -> Any:
        if value is _arrive:
            return NotImplemented
        homes = {kind.__module__ for kind in type(value).__mro__}
        if "multiprocessing.connection" in homes and os.name == "posix":
            # Each side closes its own end of a pipe.
            end = type(value)(os.dup(value.fileno()), value.readable, value.writable)
            return _by_reference(end)
        if (
            isinstance(value, type | FunctionType | ModuleType)
            or any(home.startswith("multiprocessing.") for home in homes)
            or ("_ctypes" in homes and hasattr(value, "_wrapper"))  # a RawValue or a RawArray
            or (self._shares_mappings and _is_mapped(value))
        ):
            return _by_reference(value)
        return NotImplemented


def _is_mapped(value: Any) -> bool:
    while isinstance(value, np.ndarray | memoryview):
        value = value.base if isinstance(value, np.ndarray) else value.obj
        if hasattr(value, "_wrapper"):
            return True
    return isinstance(value, mmap.mmap)


def _by_reference(value: Any) -> tuple[Any, ...]:
    number = next(_numbers)
    _in_transit[number] = value
    return _arrive, (number,)


def _arrive(number: int) -> Any:
    return _in_transit.pop(number)
