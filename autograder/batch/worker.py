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
from pathlib import Path

from autograder.errors import StaffError
from autograder.files import ENGINE
from autograder.processes import start_server, take_standard_output


class WorkerStopped(Exception):
    def __str__(self) -> str:
        return "the process that was grading it has stopped"


class Workers:
    """Starts a worker for each thread that calls `do` at the same time.

    `settings` is the pickled (bundle, secrets, isolate) that each makes its grader from.
    """

    def __init__(self, settings: bytes, engine_parent: Path = ENGINE.parent) -> None:
        self._settings, self._engine_parent = settings, engine_parent
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._all: list[subprocess.Popen[bytes]] = []

    def do(self, task: bytes) -> bytes:
        """An empty task asks for the worker's setup digest."""
        messages = [task]
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = start_server(__name__, self._engine_parent)
            self._all.append(worker)
            messages.insert(0, self._settings)
        assert worker.stdin and worker.stdout
        try:
            for message in messages:
                pickle.dump(message, worker.stdin)
            worker.stdin.flush()
            answer: bytes = pickle.load(worker.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            raise WorkerStopped from error
        self._idle.put(worker)
        return answer

    def close(self) -> None:
        for worker in self._all:
            assert worker.stdin
            with suppress(BrokenPipeError):
                worker.stdin.close()
        for worker in self._all:
            assert worker.stdout
            worker.wait()
            worker.stdout.close()


def serve() -> None:
    answers = take_standard_output()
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

    from autograder.batch.marking import do_task
    from autograder.batch.task import Done, Failure
    from autograder.grading.grader import Grader
    from autograder.grading.result import GRADER_FAILED

    bundle, secrets, isolate = pickle.loads(inbox.get())
    grader = resources.enter_context(Grader(bundle, secrets=secrets, isolate=isolate))
    while True:
        answer: object
        try:
            task = inbox.get()
            answer = do_task(pickle.loads(task), grader) if task else grader.setup
        except StaffError as error:
            answer = error
        except Exception as error:  # a fault of ours on one submission must not stop the others
            if not isinstance(error, OSError):
                traceback.print_exc()
            answer = Done({}, Failure(f"{GRADER_FAILED}: {type(error).__name__}: {error}"))
        with suppress(BrokenPipeError):
            pickle.dump(pickle.dumps(answer), answers)
            answers.flush()
