"""Inputs: what student code is called with, and what is known about the right answers."""

import io
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np

from autograder import wire
from autograder.errors import StaffError
from autograder.files import digest

T = TypeVar("T")


class Call:
    """One call of a student's function.

    With `fields`, the result is a record and only those are read. With a `driver`, a function
    from the course's `drivers/`, the sandbox runs `driver(student_function, *args)` instead.
    """

    def __init__(
        self, function: str, *args: Any, fields: Sequence[str] = (), driver: Any = None
    ) -> None:
        self.function, self.args, self.fields, self.driver = function, args, tuple(fields), driver

    @cached_property
    def arguments(self) -> bytes:
        return wire.dumps((self.driver, self.args))

    @cached_property
    def digest(self) -> str:
        return digest(self.function, self.arguments, *self.fields)


class Case:
    """One input: the calls made on it, by label, and any `known` values, read as attributes.

    A visible case goes to students whole, known values included. A `published` one is from the
    course's own text or data, so its answers may be going round: alone, it earns no points.
    """

    def __init__(
        self,
        title: str,
        calls: Mapping[str, Call],
        /,
        *,
        concealed: bool = False,
        published: bool = False,
        **known: Any,
    ) -> None:
        self.title, self.calls, self.known = title, dict(calls), known
        self.concealed, self.published = concealed, published

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.known:
            raise AttributeError(f"the case has no known value {name!r}")
        return self.known[name]


class Source:
    """Where a problem's cases get their randomness and their data files."""

    def __init__(
        self,
        seed: str,
        secret_seed: str,
        files: Mapping[str, Path | None],
        generators: Mapping[str, Callable[[np.random.Generator], bytes]],
    ) -> None:
        self._seed, self._secret_seed = seed, secret_seed
        self._files, self._generators = files, generators

    def rng(self, label: str, concealed: bool = False) -> np.random.Generator:
        """A stream of its own for each label; from the secret seed if `concealed`."""
        seed = f"secret {self._secret_seed}" if concealed else f"public {self._seed}"
        return np.random.default_rng([int(digest(seed), 16), zlib.crc32(label.encode())])

    def is_generated(self, name: str) -> bool:
        if name not in self._files:
            raise StaffError(
                f"course.toml: add {name!r} to the `data` of the problem that reads it"
            )
        return self._files[name] is None

    def content(self, name: str) -> bytes:
        """The course's own file if there is one, else a generated one in the same format."""
        if not self.is_generated(name):
            return Path(str(self._files[name])).read_bytes()
        if name not in self._generators:
            raise StaffError(f"the data file {name} is missing, and the course cannot generate it")
        return self._generators[name](self.rng(name))

    def read(self, name: str, reader: Callable[[BinaryIO], T]) -> T:
        file = io.BytesIO(self.content(name))
        try:
            return reader(file)
        except Exception as error:
            kind = "generated" if self.is_generated(name) else "data"
            raise StaffError(f"the {kind} file {name} is malformed: {error}") from error
