"""multiprocessing's queues in memory: the real ones cannot be closed by one side alone."""

import queue
from typing import Any

from autograder.sandbox.guest.stand_ins.copies import Shared, copy_of
from autograder.sandbox.guest.stand_ins.patching import do_nothing


def adapt(queues: Any) -> None:
    queues.Queue = queues.JoinableQueue = _Queue


class _Queue(Shared, queue.Queue[Any]):
    def __init__(self, maxsize: int = 0, *, ctx: Any = None) -> None:
        super().__init__(maxsize)

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        super().put(copy_of(item), block, timeout)

    close = join_thread = cancel_join_thread = do_nothing
