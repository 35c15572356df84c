"""A semaphore for threads, where multiprocessing would make a file outside the scratch folder.

Its locks, events, conditions and barriers are all built on this one.
"""

import threading
from typing import Any

_RECURSIVE = 0


def adapt(_: Any) -> None:
    import _multiprocessing

    vars(_multiprocessing)["SemLock"] = _Semaphore


class _Semaphore:
    SEM_VALUE_MAX = 2**31 - 1
    name = None  # else a process would be started to clean up after it
    handle = 0

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind, self._value, self.maxvalue = kind, value, maxvalue
        self._changed = threading.Condition()
        self._owner = self._depth = 0

    def acquire(self, block: bool = True, timeout: float | None = None, **options: bool) -> bool:
        with self._changed:
            if not (self.kind == _RECURSIVE and self._is_mine()):
                patience = timeout if options.get("blocking", block) else 0
                if not self._changed.wait_for(self._get_value, patience):
                    return False
                self._value -= 1
            self._owner, self._depth = threading.get_ident(), self._depth + 1
            return True

    def release(self) -> None:
        with self._changed:
            if self._value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._depth -= 1
            if self.kind != _RECURSIVE or not self._depth:
                self._value += 1
                self._changed.notify_all()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def _is_mine(self) -> bool:
        return self._depth > 0 and self._owner == threading.get_ident()

    def _count(self) -> int:
        return self._depth

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return not self._value

    def _after_fork(self) -> None:
        self._depth = 0
