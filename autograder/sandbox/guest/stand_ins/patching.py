"""Changes a library in place, whoever imports it and whenever."""

import sys
from collections.abc import Callable, Mapping
from functools import wraps
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

Adapters = Mapping[str, Callable[[Any], None]]  # by the name of the module that each is given


def on_import(adapters: Adapters) -> None:
    for name in [name for name in adapters if sys.modules.get(name)]:
        adapters[name](sys.modules[name])
    sys.meta_path.insert(0, _Finder(adapters))


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Put `wrapper` in a function's place. It gets the original as its first argument."""
    original = getattr(owner, name)

    @wraps(original)
    def wrapped(*arguments: Any, **options: Any) -> Any:
        return wrapper(original, *arguments, **options)

    setattr(owner, name, wrapped)


def do_nothing(*_: Any, **__: Any) -> None:
    pass


class _Finder:
    def __init__(self, adapters: Adapters) -> None:
        self._adapters = adapters

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._adapters else None
        if not (spec and spec.loader):
            return None

        def execute_and_adapt(execute: Callable[[Any], None], module: Any) -> None:
            execute(module)
            self._adapters[name](module)

        wrap(spec.loader, "exec_module", execute_and_adapt)
        return spec
