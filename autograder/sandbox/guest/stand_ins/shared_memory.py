"""Memory that threads share, and that the copy made for the next call does not."""

import errno
import itertools
import mmap
from typing import Any

from autograder.sandbox.guest.stand_ins.copies import Shared
from autograder.sandbox.guest.stand_ins.patching import do_nothing

_blocks: dict[str, mmap.mmap] = {}
_numbers = itertools.count()


def adapt_heap(heap: Any) -> None:
    heap.BufferWrapper = _Buffer


def adapt_blocks(shared_memory: Any) -> None:
    shared_memory.SharedMemory = _Block


class _Buffer(Shared):
    """Holds a Value, an Array or the state of a Barrier."""

    def __init__(self, size: int) -> None:
        self._memory = bytearray(size)

    def create_memoryview(self) -> memoryview:
        return memoryview(self._memory)


class _Block(Shared):
    def __init__(
        self, name: str | None = None, create: bool = False, size: int = 0, *, track: bool = True
    ) -> None:
        self.name = name or f"block_{next(_numbers)}"
        if create and self.name in _blocks:
            raise FileExistsError(errno.EEXIST, "File exists", name)
        if create:
            _blocks[self.name] = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        if self.name not in _blocks:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", name)
        self.buf = memoryview(_blocks[self.name])
        self.size = len(self.buf)

    close = do_nothing

    def unlink(self) -> None:
        _blocks.pop(self.name, None)
