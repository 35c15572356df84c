"""Runs a student's code in this very process, imported as it is when graded. It has no limits."""

import bdb
import os
import pdb
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.runtimes.python.calling import arguments_of, seed_randomness
from autograder.runtimes.python.importer import Importer
from autograder.runtimes.python.order import Calls
from autograder.sandbox.guest.faults import fault_of
from autograder.sandbox.protocol import Fault, Kind

CELL_BREAK = "\n# %% next cell\n"  # between a notebook's cells, in an exported call's code/


def repeat(order: Calls, root: Path, in_debugger: bool = False) -> None:
    """Makes the order's calls, and prints what goes in and what comes out."""
    try:
        with _imported(order, root) as module:
            for call in order.calls:
                function, (driver, args) = getattr(module, call.function), arguments_of(call)
                print(f"{call.function} is given:", *map(repr, args), sep="\n", flush=True)
                function = _stopping_once(function) if in_debugger else function
                result = driver(function, *args) if driver else function(*args)
                print(f"{call.function} returns:\n{result!r}")
    except bdb.BdbQuit:
        return
    except Exception as error:
        if not in_debugger:
            raise
        print("".join(traceback.format_exception_only(error)), end="")
        if fault_of(error).kind is not Kind.SYNTAX:
            _Debugger.after(error)


def repeat_exported(order: Calls, folder: Path) -> None:
    """With the code as it now stands in the folder, so that a fix can be tried there."""
    sources = {
        path: source._replace(cells=(folder / "code" / path).read_text("utf-8").split(CELL_BREAK))
        for path, source in order.sources.items()
    }
    (folder / "files").mkdir(exist_ok=True)
    repeat(replace(order, sources=sources), folder / "files", "--debug" in sys.argv)


def run_script(script: Path, order: Calls, root: Path) -> Fault | None:
    """Runs a script of the course's that imports the student's module. Returns what stopped it."""
    sys.path.append(str(script.parent))
    try:
        with _imported(order, root) as module:
            sys.modules[order.module] = module
            runpy.run_path(str(script), run_name="__main__")
    except Exception as error:
        absent = re.match(rf"cannot import name '(\w+)' from '{order.module}'", str(error))
        return Fault(Kind.NO_FUNCTION, absent[1]) if absent else fault_of(error)
    return None


@contextmanager
def _imported(order: Calls, root: Path) -> Iterator[ModuleType]:
    root = root.resolve()
    folder = (root / order.sources[order.main].path).parent
    os.chdir(folder if folder.is_dir() else root)
    seed_randomness()
    with Importer(order, str(root), lambda library: None) as importer:
        yield importer.load(order.module)


def _stopping_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """A driver may call it hundreds of times."""
    calls = 0

    @wraps(function)
    def stopping(*args: Any, **keywords: Any) -> Any:
        nonlocal calls
        calls += 1
        if calls > 1:
            return function(*args, **keywords)
        print("Stopped at its first line. Type n for the next line, p NAME to print, c to go on.")
        debugger = _Debugger()
        result = debugger.runcall(function, *args, **keywords)
        if debugger.was_left:
            raise bdb.BdbQuit
        return result

    return stopping


class _Debugger(pdb.Pdb):
    was_left = False

    @classmethod
    def after(cls, error: BaseException) -> None:
        debugger = cls()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)

    def canonic(self, filename: str) -> str:
        return filename  # the student's lines are known under these names, and not on disk

    def set_quit(self) -> None:
        self.was_left = True
        super().set_quit()
