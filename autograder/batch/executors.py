"""Where tasks run: on this machine's cores, or on a Dask cluster."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.batch.worker import Workers
from autograder.course.config import Options


@dataclass(frozen=True)
class Executor:
    submit: Callable[[bytes], Future[bytes]]
    width: Callable[[], int]  # how many tasks can run at once


def settings(options: Options, secrets: list[Path], isolate: bool) -> bytes:
    return pickle.dumps((options, secrets, isolate))


@contextmanager
def on_this_machine(
    options: Options, secrets: list[Path], isolate: bool, jobs: int
) -> Iterator[Executor]:
    workers, threads = Workers(settings(options, secrets, isolate)), ThreadPoolExecutor(jobs)
    try:
        yield Executor(lambda task: threads.submit(workers.do, task), lambda: jobs)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
