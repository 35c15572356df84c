"""A long-lived process that does one task at a time, and the pool that drives such processes.

Tasks and results are pickled, since both ends are the grader's own; student code is a sandbox away.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from autograder.errors import StaffError
from autograder.files import ENGINE

_BOOT = """\
import gc, sys
gc.set_threshold(50_000)
sys.path[:] = sys.argv[2:]
sys.path.insert(0, sys.argv[1])
from autograder.batch.worker import serve
del sys.path[0]
serve()
"""


class Workers:
    """Starts a worker for each thread that calls `do` at the same time."""

    def __init__(self, settings: bytes, engine_parent: Path = ENGINE.parent) -> None:
        self._settings, self._engine_parent = settings, engine_parent
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._all: list[subprocess.Popen[bytes]] = []

    def do(self, task: bytes) -> bytes:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = self._start()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(task, worker.stdin)
            worker.stdin.flush()
            answer: bytes = pickle.load(worker.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            raise StaffError("a worker has stopped; run the same command again to go on") from error
        self._idle.put(worker)
        return answer

    def close(self) -> None:
        for worker in self._all:
            assert worker.stdin
            with suppress(BrokenPipeError):
                worker.stdin.close()
        for worker in self._all:
            worker.wait()

    def _start(self) -> "subprocess.Popen[bytes]":
        from autograder.sandbox.environment import LIBRARY_SETTINGS

        worker = subprocess.Popen(
            [sys.executable, "-I", "-c", _BOOT, self._engine_parent, *filter(None, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | LIBRARY_SETTINGS,
            start_new_session=True,  # Ctrl-C is for the parent, which then closes our input
        )
        self._all.append(worker)
        assert worker.stdin
        pickle.dump(self._settings, worker.stdin)
        return worker


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a check's prints must not end up among the answers
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    resources = ExitStack()

    def listen() -> None:
        """The end of input ends the process at once, even in the middle of a task."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(sys.stdin.buffer))
        resources.close()
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()

    from autograder.batch.task import do_task
    from autograder.course.config import load_course
    from autograder.grading.grader import Grader
    from autograder.sandbox.host import Sandbox

    options, secrets, isolate = pickle.loads(inbox.get())
    grader = cache(lambda: Grader(load_course(options)))
    sandbox = cache(lambda: resources.enter_context(Sandbox(secrets, isolate=isolate)))
    while True:
        task = pickle.loads(inbox.get())
        answer: object
        try:
            answer = do_task(task, grader(), sandbox)
        except StaffError as error:
            answer = error
        except Exception:  # a fault of ours on one submission must not stop the others
            answer = RuntimeError(traceback.format_exc())
        with suppress(BrokenPipeError):
            pickle.dump(pickle.dumps(answer), answers)
            answers.flush()
