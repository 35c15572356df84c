"""Notices when a call has changed something that outlasts its own modules.

It serves where there is no fork, and so no copy of the process to throw away.
"""

import os
import sys
import threading
from types import ModuleType
from typing import Any

_ALWAYS_WATCHED = ("builtins", "sys", "os", "numpy", "cvxopt.solvers")
# These change whenever anything is imported, or are restored after each call.
_RESTLESS = {"modules", "path_importer_cache", "meta_path", "filters"}


class SideEffects:
    def __init__(self) -> None:
        self._libraries: dict[ModuleType, dict[str, Any]] = {}
        self._surroundings = _surroundings()
        for name in _ALWAYS_WATCHED:
            self.watch(sys.modules.get(name))

    def watch(self, library: object) -> None:
        """Student code has got hold of this. If it is a module, note how it and its parts stand."""
        if not isinstance(library, ModuleType) or library in self._libraries:
            return
        self._libraries[library] = _state(library)
        for name, part in list(vars(library).items()):
            if isinstance(part, ModuleType) and not name.startswith("_") and _is_in(library, part):
                self.watch(part)

    def found(self) -> bool:
        try:
            return _surroundings() != self._surroundings or any(
                _state(library) != state for library, state in self._libraries.items()
            )
        except Exception:  # the call has broken something that we rely on
            return True


def _is_in(package: ModuleType, part: ModuleType) -> bool:
    return part is os.path or part.__name__.startswith(package.__name__ + ".")


def _surroundings() -> tuple[object, ...]:
    return os.getcwd(), os.listdir(), dict(os.environ), threading.active_count()


def _state(module: ModuleType) -> dict[str, Any]:
    """Each public attribute, and the contents of plain settings such as CVXOPT's options."""
    return {
        name: _contents(value)
        for name, value in vars(module).items()
        if not (name.startswith("_") or name in _RESTLESS or isinstance(value, ModuleType))
    }


def _contents(value: Any) -> object:
    if type(value) is dict:
        return [(id(key), id(item)) for key, item in value.items()]
    return [id(item) for item in value] if type(value) is list else id(value)
