"""Runs tasks on a Dask cluster. Each of its workers is sent the bundle and this very engine."""

import pickle
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from autograder.batch.executors import Executor
from autograder.batch.worker import Workers
from autograder.errors import StaffError
from autograder.files import Files, write_folder
from autograder.installation import library_versions
from autograder.ship.contents import engine_files

_REMINDER_SECONDS = 60


class _Course(WorkerPlugin):
    """Set up on every worker, including any that joins later."""

    def __init__(self, engine: Files, settings: bytes) -> None:
        self.engine, self.settings = engine, settings

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        write_folder(self.folder, self.engine)
        self.workers = Workers(self.settings, self.folder)
        self.libraries = set(library_versions())

    def teardown(self, worker: Any) -> None:
        self.workers.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _describe(plugin: str, dask_worker: Any) -> tuple[str, set[str]]:
    course = dask_worker.plugins[plugin]
    return pickle.loads(course.workers.do(b"")), course.libraries


def _do(plugin: str, libraries: set[str], task: bytes) -> bytes:
    worker = get_worker()
    course = worker.plugins[plugin]
    assert isinstance(course, _Course)
    if different := course.libraries ^ libraries:  # a score must not depend on who worked it out
        raise RuntimeError(f"the workers' libraries differ, in {', '.join(sorted(different)[:4])}")
    return course.workers.do(task)


@contextmanager
def on_a_cluster(address: str, settings: bytes, say: Callable[[str], None]) -> Iterator[Executor]:
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise StaffError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    name = f"autograder-{uuid.uuid4().hex}"
    reminded = -float("inf")

    def width() -> int:
        nonlocal reminded
        try:
            threads = sum(client.nthreads().values())
        except Exception:  # the scheduler is gone, which each task will say
            return 1
        if not threads and time.monotonic() > reminded + _REMINDER_SECONDS:
            reminded = time.monotonic()
            say(f"The cluster has no workers. Waiting for one: `dask worker {address}` starts it.")
        return int(threads)

    with client:
        while not width():
            time.sleep(0.2)
        try:
            client.register_plugin(_Course(engine_files(), settings), name)
            described = list(client.run(_describe, name).values())
        except Exception as error:
            raise StaffError(
                f"the workers could not be set up ({error}); each needs this autograder installed"
            ) from error
        if not described:
            raise StaffError("the cluster's workers have gone; start some, and run this again")
        libraries = described[0][1]
        tasks = client.get_executor(pure=False, retries=2)
        try:
            yield Executor(
                lambda task: tasks.submit(_do, name, libraries, task),
                width,
                {setup for setup, _ in described},
            )
        finally:
            with suppress(Exception):  # whatever became of the cluster, the tables are still due
                tasks.shutdown(wait=False)
                client.unregister_worker_plugin(name)
