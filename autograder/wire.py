"""The format of inputs, outputs and stored cases: JSON, followed by the arrays' raw bytes.

Reading it runs no code, so it is safe for whatever comes out of the sandbox.
"""

import base64
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


@dataclass(frozen=True)
class Provided:
    """A function of the course's, by name. Only the sandbox ever looks it up."""

    module: str
    name: str


@dataclass(frozen=True)
class Opaque:
    """Stands for a returned object that is not data."""

    type_name: str


def dumps(value: Any) -> bytes:
    blob = bytearray()
    written: dict[int, tuple[Any, list[Any]]] = {}  # holds each array, so its id stays its own

    def buffer(array: np.ndarray) -> list[Any]:
        if id(array) not in written:
            dtype = _DTYPES[array.dtype.kind]
            written[id(array)] = array, [dtype, array.shape, len(blob)]
            blob.extend(array.astype(dtype, copy=False).tobytes())
            blob.extend(bytes(-len(blob) % 8))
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
            return {"bytes": base64.b64encode(item).decode()}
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
    budget = len(data)

    def array(dtype: str, shape: list[int], offset: int) -> np.ndarray:
        nonlocal budget
        budget -= math.prod(max(size, 1) for size in shape)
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
            case "bytes" if trusted:
                return base64.b64decode(body)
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
