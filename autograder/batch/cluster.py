"""Runs tasks on a Dask cluster. Each of its workers is sent the course and this very engine."""

import io
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from autograder.batch.executors import Executor, settings
from autograder.batch.worker import Workers
from autograder.course.config import Options
from autograder.errors import StaffError


class _Course(WorkerPlugin):
    """Set up on every worker, including any that joins later."""

    def __init__(self, package: bytes, isolate: bool) -> None:
        self.package, self.isolate = package, isolate

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        zipfile.ZipFile(io.BytesIO(self.package)).extractall(self.folder)
        chosen = settings(Options.of_package(self.folder), [self.folder], self.isolate)
        self.workers = Workers(chosen, self.folder)

    def teardown(self, worker: Any) -> None:
        self.workers.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _do(plugin: str, task: bytes) -> bytes:
    course = get_worker().plugins[plugin]
    assert isinstance(course, _Course)
    return course.workers.do(task)


@contextmanager
def on_a_cluster(address: str, package: bytes, isolate: bool) -> Iterator[Executor]:
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise StaffError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    name = f"autograder-{uuid.uuid4().hex}"
    with client:
        client.register_plugin(_Course(package, isolate), name)
        tasks = client.get_executor(pure=False, retries=2)
        try:
            yield Executor(
                lambda task: tasks.submit(_do, name, task), lambda: sum(client.nthreads().values())
            )
        finally:
            tasks.shutdown(wait=False)
            client.unregister_worker_plugin(name)
