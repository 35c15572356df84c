"""The format of inputs, outputs and stored cases: JSON, followed by the arrays' raw bytes.

Reading it runs no code, so it is safe for whatever comes out of the sandbox.
"""

import base64
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
EMPTY_ELEMENTS = 2**20  # the extent that empty arrays, which take no bytes, may add up to


@dataclass(frozen=True)
class Provided:
    """A function of the course's, by name. Only the sandbox ever looks it up."""

    module: str
    name: str


@dataclass(frozen=True)
class Opaque:
    """Stands for a returned object that is not data."""

    type_name: str


def extent(shape: Sequence[int]) -> int:
    """The elements of an array; if it has none, the rows that a reader may still go through."""
    return math.prod(max(size, 1) for size in shape)


def dumps(value: Any, share: bool = False) -> bytes:
    """With `share`, an array that occurs twice is written once; only trusted data may do that."""
    blob = bytearray()
    written: dict[int, tuple[Any, list[Any]]] = {}  # holds each array, so its id stays its own

    def append(data: bytes) -> int:
        offset = len(blob)
        blob.extend(data)
        blob.extend(bytes(-len(blob) % 8))
        return offset

    def buffer(array: np.ndarray) -> list[Any]:
        if not share or id(array) not in written:
            dtype = _DTYPES[array.dtype.kind]
            offset = append(array.astype(dtype, copy=False).tobytes())
            written[id(array)] = array, [dtype, array.shape, offset]
        return written[id(array)][1]

    def encode(item: Any) -> Any:
        if isinstance(item, np.generic):
            item = item.item()
        if item is None or isinstance(item, bool | int | float | str):
            return item
        if isinstance(item, list):
            return [encode(part) for part in item]
        if isinstance(item, tuple):
            return {"tuple": [encode(part) for part in item]}
        if isinstance(item, dict):
            return {"dict": [[encode(key), encode(part)] for key, part in item.items()]}
        if isinstance(item, np.ndarray):
            return {"array": buffer(item)}
        if isinstance(item, bytes):
            return {"raw": [append(item), len(item)]}
        if isinstance(item, Opaque):
            return {"opaque": item.type_name}
        if isinstance(item, Provided):
            return {"provided": [item.module, item.name]}
        if isinstance(item, FunctionType):
            return {"provided": [item.__module__, item.__name__]}
        if hasattr(item, "tocsr"):
            rows = item.tocsr()
            return {"sparse": [rows.shape, *map(buffer, (rows.data, rows.indices, rows.indptr))]}
        raise TypeError(f"a {type(item).__name__} cannot be stored or sent to student code")

    header = json.dumps(encode(value), separators=(",", ":")).encode()
    return header + b" " * (-(len(header) + 1) % 8) + b"\n" + blob


def loads(
    data: bytes | bytearray,
    *,
    trusted: bool = False,
    resolve: Callable[[str, str], Any] = Provided,
) -> Any:
    """The value in `data`, whose arrays are views of it. Raises ValueError if it is malformed.

    Only `trusted` data may hold bytes, sparse matrices and the course's functions.
    """
    start = data.find(b"\n") + 1
    budget = len(data) + EMPTY_ELEMENTS

    def array(dtype: str, shape: list[int], offset: int) -> np.ndarray:
        nonlocal budget
        budget -= extent(shape)
        if dtype not in _DTYPES.values() or offset < 0 or min(shape, default=0) < 0:
            raise ValueError("not an array")
        if budget < 0 and not trusted:
            raise ValueError("more elements than bytes")
        return np.frombuffer(data, dtype, math.prod(shape), start + offset).reshape(shape)

    def decode(tagged: dict[str, Any]) -> Any:
        [(tag, body)] = tagged.items()
        match tag:
            case "tuple":
                return tuple(body)
            case "dict":
                return dict(body)
            case "array":
                return array(*body)
            case "opaque":
                return Opaque(str(body))
            case "bytes" if trusted:  # in batch's format 1
                return base64.b64decode(body)
            case "raw" if trusted:
                offset, size = body
                return bytes(data[start + offset : start + offset + size])
            case "provided" if trusted:
                return resolve(*body)
            case "sparse" if trusted:
                from scipy.sparse import csr_array

                values, columns, starts = (array(*part) for part in body[1:])
                parts = values, columns.astype(np.int32), starts.astype(np.int32)
                return csr_array(parts, shape=tuple(body[0]))
        raise ValueError(f"unknown tag {tag!r}")

    try:
        return json.loads(data[:start], object_hook=decode)
    except (TypeError, OverflowError, RecursionError) as error:
        raise ValueError("malformed data") from error
