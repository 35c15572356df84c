"""Makes ordinary code work with no screen, no child processes and few rights.

None of it guards anything. The modules here are loaded before the engine goes out of reach, and so
each gets the library that it adapts as an argument, to spare everyone else the import.
"""

from autograder.limits import Limits
from autograder.sandbox.guest.stand_ins import (
    files,
    locks,
    managers,
    pools,
    processes,
    queues,
    screen,
    shared_memory,
    workers,
)
from autograder.sandbox.guest.stand_ins.patching import on_import

_FOR_THE_SCREEN = {
    "matplotlib": screen.adapt_matplotlib,
    "matplotlib.figure": screen.adapt_figures,
    "matplotlib.pyplot": screen.adapt_pyplot,
    "PIL.Image": screen.adapt_images,
}
_FOR_PROCESSES = {
    "multiprocessing.context": locks.adapt,
    "multiprocessing": processes.adapt,
    "multiprocessing.heap": shared_memory.adapt_heap,
    "multiprocessing.managers": managers.adapt,
    "multiprocessing.pool": pools.adapt_pool,
    "multiprocessing.queues": queues.adapt,
    "multiprocessing.shared_memory": shared_memory.adapt_blocks,
    "concurrent.futures.process": pools.adapt_executor,
    "joblib.externals.loky": pools.adapt_loky,
    "joblib.parallel": pools.adapt_joblib,
}


def install(limits: Limits) -> None:
    files.install()
    on_import(_FOR_THE_SCREEN)
    if not limits.processes:
        workers.install()
        on_import(_FOR_PROCESSES)
