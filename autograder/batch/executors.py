"""Where tasks run: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from autograder.batch.worker import Workers


@dataclass(frozen=True)
class Executor:
    submit: Callable[[bytes], Future[bytes]]
    width: Callable[[], int]  # how many tasks can run at once; 0 while there is no worker
    setups: set[str]  # of the machines that do them


@contextmanager
def on_this_machine(settings: bytes, jobs: int, setup: str) -> Iterator[Executor]:
    workers, threads = Workers(settings), ThreadPoolExecutor(jobs)
    try:
        yield Executor(lambda task: threads.submit(workers.do, task), lambda: jobs, {setup})
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
