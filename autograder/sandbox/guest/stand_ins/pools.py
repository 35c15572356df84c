"""Process pools on threads: multiprocessing's, that of concurrent.futures, and joblib's."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from autograder.sandbox.guest.stand_ins.copies import copy_of
from autograder.sandbox.guest.stand_ins.patching import wrap
from autograder.sandbox.guest.stand_ins.workers import Worker

_HEAD_START_SECONDS = 10
_USUAL_SIZE = 8  # the grader may have one core, but the code was written on more


class _Crew:
    """Gives each task to one worker. Only while tasks wait do several run, up to `size`."""

    def __init__(
        self,
        size: int | None = None,
        initializer: Callable[..., None] | None = None,
        initargs: Iterable[Any] = (),
        tasks_each: int | None = None,
    ) -> None:
        if size is not None and size < 1:
            raise ValueError("Number of processes must be at least 1")
        self.size, self._tasks_each = size or _USUAL_SIZE, tasks_each
        self._initializer, self._initargs = initializer, tuple(initargs)
        self._waiting: deque[tuple[Any, Callable[[], Any]]] = deque()  # futures, and their work
        self._threads = self._tasks = 0
        self._changed = threading.Condition()
        self._worker: Worker | None = None
        self._initialized: Worker | None = None
        self._initializing = threading.Lock()

    def submit(self, call: Sequence[Any], shares_mappings: bool = False) -> Any:
        """`call` is a function, its arguments and its options. Returns a future."""
        from concurrent.futures import Future

        function, arguments, options = copy_of(call, shares_mappings=shares_mappings)
        future: Any = Future()
        with self._changed:
            self._waiting.append((future, partial(function, *arguments, **options)))
            if self._threads == self.size:
                return future
            self._threads += 1
            worker = self._next_worker()
        worker.start(partial(self._work, worker), _HEAD_START_SECONDS)
        return future

    def cancel(self) -> None:
        with self._changed:
            for future, _ in list(self._waiting):
                future.cancel()

    def join(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._threads)

    def _next_worker(self) -> Worker:
        if not self._worker or self._tasks == self._tasks_each:
            self._worker, self._tasks = Worker(sys.modules["multiprocessing"].Process()), 0
        self._tasks += 1
        return self._worker

    def _work(self, worker: Worker) -> None:
        while task := self._next_task():
            future, work = task
            if not future.set_running_or_notify_cancel():
                continue
            try:
                self._initialize(worker)
                result = copy_of(work())
            except BaseException as error:
                future.set_exception(error)
            else:
                future.set_result(result)

    def _next_task(self) -> tuple[Any, Callable[[], Any]] | None:
        with self._changed:
            if self._waiting:
                return self._waiting.popleft()
            self._threads -= 1
            self._changed.notify_all()
            return None

    def _initialize(self, worker: Worker) -> None:
        with self._initializing:
            if self._initializer and self._initialized is not worker:
                self._initializer(*copy_of(self._initargs, shares_mappings=True))
                self._initialized = worker


def adapt_pool(module: Any) -> None:
    """Pool's own `map` and the like remain. They put their tasks on `_taskqueue`."""

    def start(
        pool: Any,
        processes: int | None = None,
        initializer: Any = None,
        initargs: Any = (),
        maxtasksperchild: int | None = None,
        context: Any = None,
    ) -> None:
        pool._crew = _Crew(processes, initializer, initargs, maxtasksperchild)
        pool._processes, pool._state, pool._cache = pool._crew.size, module.RUN, {}
        pool._pool = [sys.modules["multiprocessing"].Process()] * pool._processes
        pool._taskqueue = SimpleNamespace(put=partial(_run_tasks, pool._crew, pool._cache))

    def close(pool: Any) -> None:
        pool._state = module.CLOSE

    def terminate(pool: Any) -> None:
        pool._state = module.TERMINATE
        pool._crew.cancel()

    def join(pool: Any) -> None:
        if pool._state != module.TERMINATE:
            pool._crew.join()

    def choose(ours: Any, original: Any, pool: Any, *arguments: Any, **options: Any) -> None:
        method = original if isinstance(pool, module.ThreadPool) else ours
        method(pool, *arguments, **options)

    methods = {"__init__": start, "close": close, "terminate": terminate, "join": join}
    for name, method in methods.items():
        wrap(module.Pool, name, partial(choose, method))


def _run_tasks(crew: _Crew, results: dict[int, Any], batch: tuple[Any, Any]) -> None:
    def deliver(job: int, index: int, future: Any) -> None:
        if job in results and not future.cancelled():
            error = future.exception()
            results[job]._set(index, (False, error) if error else (True, future.result()))

    tasks, set_length = batch
    count = 0
    for job, index, *call in tasks:
        crew.submit(call).add_done_callback(partial(deliver, job, index))
        count += 1
    if set_length:
        set_length(count)


def adapt_executor(module: Any) -> None:
    def start(
        executor: Any,
        max_workers: int | None = None,
        mp_context: Any = None,
        initializer: Any = None,
        initargs: Any = (),
        *,
        max_tasks_per_child: int | None = None,
    ) -> None:
        executor._crew = _Crew(max_workers, initializer, initargs, max_tasks_per_child)
        executor._max_workers, executor._processes = executor._crew.size, {}

    def submit(executor: Any, function: Any, /, *arguments: Any, **options: Any) -> Any:
        return executor._crew.submit((function, arguments, options))

    def shutdown(executor: Any, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if cancel_futures:
            executor._crew.cancel()
        if wait:
            executor._crew.join()

    kind = module.ProcessPoolExecutor
    kind.__init__, kind.submit, kind.shutdown = start, submit, shutdown


def adapt_joblib(module: Any) -> None:
    """joblib takes the tasks in turn, and hands each to a crew."""

    def start(original: Any, parallel: Any, *arguments: Any, **options: Any) -> None:
        original(parallel, *arguments, **options)
        backend, parallel._crew = parallel._backend, None
        uses_processes = isinstance(backend, module.LokyBackend | module.MultiprocessingBackend)
        if uses_processes and parallel.n_jobs != 1:
            parallel._backend = module.SequentialBackend(nesting_level=backend.nesting_level)
            options = getattr(backend, "backend_kwargs", {}) | options
            parallel._crew = _Crew(None, options.get("initializer"), options.get("initargs", ()))

    def call(original: Any, parallel: Any, iterable: Iterable[Any]) -> Any:
        crew = parallel._crew
        return original(parallel, _handed_to(crew, iterable) if crew else iterable)

    wrap(module.Parallel, "__init__", start)
    wrap(module.Parallel, "__call__", call)


def adapt_loky(loky: Any) -> None:
    """What joblib counts cores with, and its own kind of executor."""
    from concurrent.futures import ProcessPoolExecutor

    def executor(max_workers: int | None = None, *_: Any, **options: Any) -> Any:
        start = options.get("initializer"), options.get("initargs", ())
        return ProcessPoolExecutor(max_workers, None, *start)

    loky.get_reusable_executor = loky.ProcessPoolExecutor = executor
    loky.backend.context._cpu_count_cgroup = lambda cores: cores  # its files are out of reach


def _handed_to(crew: _Crew, calls: Iterable[Any]) -> Iterator[Any]:
    for call in calls:
        yield crew.submit(call, shares_mappings=True).result, (), {}
