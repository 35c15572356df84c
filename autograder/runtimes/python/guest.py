"""Imports a student's file, and makes each call from the state that the import left."""

import gc
import os
import random
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np

from autograder.runtimes.python.calling import call_function, seed_randomness
from autograder.runtimes.python.importer import Importer
from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.side_effects import SideEffects
from autograder.sandbox.guest.faults import fault_of
from autograder.sandbox.guest.steps import Steps
from autograder.sandbox.protocol import Invocation, Kind, Output

_OPEN_FILES = 256


def run(order: Calls, steps: Steps) -> None:
    _lay_out(order.data)
    folder = Path(order.sources[order.main].path).parent
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    if steps.restraint.can_fork:
        _each_in_a_copy(order, steps)
    else:
        _each_after_a_fresh_import(order, steps)


class _Import:
    def __init__(self, order: Calls, on_library: Callable[[object], None] = lambda _: None) -> None:
        self.importer = Importer(order, os.environ["TMPDIR"], on_library)
        self._module: ModuleType | None = None

    def load(self) -> Output:
        seed_randomness()
        try:
            self._module = self.importer.load(self.importer.order.module)
        except BaseException as error:
            return Output(fault=fault_of(error))
        self._random_state = random.getstate()
        return Output(skipped=self.importer.remarks())

    def call(self, call: Invocation) -> Output:
        if not self._module and (loaded := self.load()).fault:
            return loaded
        assert self._module
        random.setstate(self._random_state)  # a fork reseeds it
        return call_function(call, self._module, self.importer)


def _each_in_a_copy(order: Calls, steps: Steps) -> None:
    """Copies share only files. Where a copy would not be true or small, one call is all."""
    imported, ours = _Import(order), _file_positions()
    with imported.importer:
        if steps.take(imported.load).fault:
            return
        if not steps.restraint.is_cheap_to_copy():
            steps.restraint.narrow()
            steps.take(partial(imported.call, order.calls[0]))
            return
        positions = {file: at for file, at in _file_positions().items() if file not in ours}
        scratch = _scratch_contents()
        for call in order.calls:
            if not steps.take_in_a_copy(partial(imported.call, call)):
                return
            if not steps.have_room() or _scratch_contents() != scratch:
                return
            for file, position in positions.items():
                os.lseek(file, position, os.SEEK_SET)


def _each_after_a_fresh_import(order: Calls, steps: Steps) -> None:
    """A new interpreter costs as much as a hundred small calls, so this one makes several."""
    side_effects = SideEffects()
    for number, call in enumerate(order.calls):
        imported = _Import(order, side_effects.watch)
        with warnings.catch_warnings(), np.errstate(), imported.importer:
            if number == 0 and steps.take(imported.load).fault:
                return
            output = steps.take(partial(imported.call, call))
        if side_effects.found() or output.failed_by(Kind.MEMORY) or not steps.have_room():
            return
        gc.collect()


def _lay_out(files: dict[str, bytes]) -> None:
    for name, data in files.items():
        with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):  # names may clash
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(data)


def _file_positions() -> dict[int, int]:
    positions = {}
    for file in range(_OPEN_FILES):
        with suppress(OSError):
            positions[file] = os.lseek(file, 0, os.SEEK_CUR)
    return positions


def _scratch_contents() -> object:
    found = {}
    try:
        for folder, folders, files in os.walk(os.environ["TMPDIR"]):
            for name in folders + files:
                status = os.lstat(path := os.path.join(folder, name))
                found[path] = status.st_size, status.st_ctime_ns
    except (OSError, KeyError, RecursionError):
        return object()  # equal to nothing
    return found
