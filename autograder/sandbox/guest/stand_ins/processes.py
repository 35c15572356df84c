"""`multiprocessing.Process` on a thread."""

import copy
import signal
import sys
import threading
import traceback
import weakref
from functools import partial
from typing import Any

from autograder.sandbox.guest.stand_ins import workers
from autograder.sandbox.guest.stand_ins.copies import copy_of
from autograder.sandbox.guest.stand_ins.patching import do_nothing, wrap

_HEAD_START_SECONDS = 1  # it may go on until the caller stops it


def adapt(multiprocessing: Any) -> None:
    base = multiprocessing.process.BaseProcess
    for kind in (base, *base.__subclasses__()):
        kind._Popen = staticmethod(_Started)
    for module in (multiprocessing, multiprocessing.process):
        wrap(module, "current_process", _current_process)
    # A second call may not set it again, and without a fork it finds the first call's choice.
    wrap(multiprocessing, "set_start_method", lambda real, method, force=True: real(method, True))


def _current_process(original: Any) -> Any:
    return worker.process if (worker := workers.current()) else original()


class _Started:
    """What multiprocessing calls a Popen."""

    def __init__(self, process: Any) -> None:
        self.returncode: int | None = None
        self._ending, self._ended = threading.Lock(), threading.Event()
        self.sentinel = self
        self._pipe: tuple[Any, ...] = ()
        twin = copy.copy(process)
        vars(twin).update(copy_of(vars(process), shares_mappings=True))
        twin._popen = self
        worker = workers.Worker(twin)
        self.pid = worker.pid
        # From Python 3.13, a thread that has ended keeps its stack for as long as it is held.
        self._task = weakref.ref(worker.start(partial(self._run, twin), _HEAD_START_SECONDS))

    def poll(self) -> int | None:
        return self.returncode

    def wait(self, timeout: float | None = None) -> int | None:
        self._ended.wait(timeout)
        return self.returncode

    def terminate(self) -> None:
        if self.returncode is None and (task := self._task()):
            self._end(-signal.SIGTERM)
            task.stop()

    kill = interrupt = terminate
    close = do_nothing

    def fileno(self) -> int:
        """A file that is ready once it has ended. Few ask for one, and open files are scarce."""
        with self._ending:
            self._pipe = self._pipe or sys.modules["multiprocessing"].Pipe(duplex=False)
            if self._ended.is_set():
                self._pipe[1].close()
            return int(self._pipe[0].fileno())

    def _run(self, process: Any) -> None:
        status = 0
        try:
            process.run()
        except SystemExit as error:
            status = error.code if isinstance(error.code, int) else int(error.code is not None)
        except BaseException:
            traceback.print_exc()
            status = 1
        vars(process).clear()  # which closes its ends of pipes
        self._end(status)

    def _end(self, status: int) -> None:
        with self._ending:
            if self.returncode is None:  # else it was terminated
                self.returncode = status
            self._ended.set()
            if self._pipe:
                self._pipe[1].close()
