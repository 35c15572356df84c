"""Runs work on a thread as if in a process of its own.

The caller stands still until the work ends or waits for something. So workers that need nothing
of each other run one at a time: they repeat exactly, their memory does not add up, and each can
have its own random state and global names. Those that do wait go on as plain threads.
"""

import ctypes
import itertools
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from autograder.limits import MB
from autograder.sandbox.guest.stand_ins.patching import wrap
from autograder.sandbox.protocol import STUDENT_PREFIX

_STACK_BYTES = 2 * MB  # at the usual 8, sixty threads would take all of a call's address space
_GLANCE_SECONDS = 0.002
_IDLE_GLANCES = 10  # counted, not timed, so that a busy machine does not make work seem idle
_ABSENT = object()

_pids = itertools.count(2**22 + 1)  # past any real one


def install() -> None:
    if sys.platform == "linux":
        threading.stack_size(_STACK_BYTES)
    # Workers often seed themselves by their id, and set their own handler for Ctrl-C.
    wrap(os, "getpid", lambda getpid: worker.pid if (worker := current()) else getpid())
    wrap(signal, "signal", lambda real, *given: signal.SIG_DFL if current() else real(*given))


def current() -> "Worker | None":
    thread = threading.current_thread()
    return thread.worker if isinstance(thread, Task) else None


class Task(threading.Thread):
    def __init__(self, worker: "Worker", work: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)
        self.worker, self.is_stopped = worker, False

    def stop(self) -> None:
        """It ends at its next line of Python, which may never come."""
        self.is_stopped = True
        _exit_thread(self)
        # Python stays on alert until some thread has taken such an exception, and meanwhile 3.11
        # hangs in any profiled function. So take one here.
        with suppress(SystemExit):
            _exit_thread(threading.current_thread())
            while True:
                time.sleep(0)


class Worker:
    """What a process keeps to itself."""

    def __init__(self, process: Any) -> None:
        self.process, self.pid = process, next(_pids)
        self._random_state: tuple[Any, Any] | None = None
        self._globals: dict[int, dict[str, Any]] = {}  # what it has bound, by id of the namespace

    def start(self, work: Callable[[], None], head_start_seconds: float) -> Task:
        task = Task(self, work)
        with self._own_random_state(), self._own_globals():
            task.start()
            _stand_still(task, head_start_seconds)
        return task

    @contextmanager
    def _own_random_state(self) -> Iterator[None]:
        if _others_are_running():  # putting a state back would make them draw numbers twice
            yield
            return
        callers = _random_state()
        if self._random_state:
            _set_random_state(self._random_state)
        else:
            seed = hash((self.pid, random.random(), np.random.random())) % 2**32
            random.seed(seed)
            np.random.seed(seed)
        try:
            yield
        finally:
            self._random_state = _random_state()
            _set_random_state(callers)

    @contextmanager
    def _own_globals(self) -> Iterator[None]:
        was_alone = not _others_are_running()
        namespaces = [(names, dict(names)) for names in _student_namespaces()]
        for names, _ in namespaces:
            names.update(self._globals.get(id(names), {}))
        yield
        if not was_alone or _others_are_running():  # they may need what it has bound
            self._globals.clear()
            return
        for names, callers in namespaces:
            own = {name: it for name, it in names.items() if callers.get(name, _ABSENT) is not it}
            self._globals[id(names)] = own
            names.update(callers)


def _exit_thread(thread: threading.Thread) -> None:
    identity = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))


def _stand_still(task: Task, most_seconds: float) -> None:
    """Until the task ends, or no other thread is computing."""
    deadline = time.monotonic() + most_seconds
    while task.is_alive() and time.monotonic() < deadline:
        before = _time_of_other_threads()
        for _ in range(_IDLE_GLANCES):
            task.join(_GLANCE_SECONDS)
        if _time_of_other_threads() - before < _GLANCE_SECONDS / 2:
            return


def _time_of_other_threads() -> float:
    return time.process_time() - time.thread_time()


def _others_are_running() -> bool:
    """Other daemons, such as a progress bar's, are taken to leave the student's state alone."""
    others = set(threading.enumerate()) - {threading.current_thread()}
    return not all(each.is_stopped if isinstance(each, Task) else each.daemon for each in others)


def _student_namespaces() -> list[dict[str, Any]]:
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
    theirs = [frame for frame in frames if frame.f_code.co_filename.startswith(STUDENT_PREFIX)]
    return list({id(frame.f_globals): frame.f_globals for frame in theirs}.values())


def _random_state() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()


def _set_random_state(state: tuple[Any, Any]) -> None:
    random.setstate(state[0])
    np.random.set_state(state[1])
