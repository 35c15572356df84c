"""The outputs of a submission's calls. However large they are, they take little memory."""

import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from autograder import wire
from autograder.files import digest
from autograder.limits import MB
from autograder.sandbox.protocol import Output

_IN_MEMORY_BYTES = MB  # the rest go to a temporary file
_DECODED_BYTES = 2 * MB  # as Python objects, small lists take 25 times as much


class _Stored(NamedTuple):
    heading: Output  # without its value
    offset: int
    size: int
    digest: str  # of the value


class Outputs:
    """By the key of the job. Several threads may add to it."""

    def __init__(self, outputs: Iterable[tuple[str, Output]] = ()) -> None:
        self._stored: dict[str, _Stored] = {}
        self._values = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._values.close)
        self._decoded: dict[str, Any] = {}
        self._decoded_bytes = 0
        self._lock = threading.Lock()
        for key, output in outputs:
            self.add(key, output)

    def add(self, key: str, output: Output) -> None:
        name = digest(output.value)
        with self._lock:
            offset = self._values.seek(0, 2)
            self._values.write(output.value)
            self._stored[key] = _Stored(replace(output, value=b""), offset, len(output.value), name)

    def discard(self, key: str) -> None:
        self._stored.pop(key, None)

    def heading(self, key: str) -> Output | None:
        """The output without its value; None if the call has not been made."""
        return self._stored[key].heading if key in self._stored else None

    def digest(self, key: str) -> str:
        stored = self._stored.get(key)
        return digest(repr(stored.heading), stored.digest) if stored else ""

    def value_digest(self, key: str) -> str:
        """Empty if the call gave no value."""
        stored = self._stored.get(key)
        return stored.digest if stored and stored.size else ""

    def value(self, key: str) -> Any:
        """None if the call has not been made."""
        if key not in self._stored:
            return None
        stored = self._stored[key]
        if stored.digest not in self._decoded:
            if self._decoded_bytes + stored.size > _DECODED_BYTES:
                self._decoded, self._decoded_bytes = {}, 0
            self._decoded[stored.digest] = _decoded(self._raw(stored))
            self._decoded_bytes += stored.size
        return self._decoded[stored.digest]

    def whole(self, keys: Iterable[str]) -> Iterator[tuple[str, Output]]:
        for key in keys:
            if stored := self._stored.get(key):
                yield key, replace(stored.heading, value=self._raw(stored))

    def _raw(self, stored: _Stored) -> bytes:
        with self._lock:
            self._values.seek(stored.offset)
            return self._values.read(stored.size)


def _decoded(data: bytes) -> Any:
    try:
        return wire.loads(data)
    except ValueError:  # student code has written into the reply
        return wire.Opaque("unreadable data")
