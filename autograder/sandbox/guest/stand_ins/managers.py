"""A multiprocessing manager that keeps its objects in this process."""

from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from functools import partial, partialmethod
from typing import Any

from autograder.sandbox.guest.stand_ins.copies import Shared, copy_of
from autograder.sandbox.guest.stand_ins.patching import do_nothing

_SPECIAL_METHODS = "len getitem setitem delitem contains add mul str enter exit".split()


def adapt(managers: Any) -> None:
    def start(manager: Any, initializer: Any = None, initargs: Any = ()) -> None:
        if initializer:
            initializer(*copy_of(initargs))
        for name, (make, *_) in manager._registry.items():
            setattr(manager, name, partial(_create, make))
        manager.shutdown = manager.join = do_nothing
        manager._state.value = managers.State.STARTED

    managers.BaseManager.start = start
    if hasattr(managers, "SharedMemoryManager"):
        blocks = managers.shared_memory
        kind = managers.SharedMemoryManager
        kind.__init__ = managers.BaseManager.__init__  # its own starts a process
        kind.SharedMemory = lambda _, size: blocks.SharedMemory(create=True, size=size)
        kind.ShareableList = lambda _, sequence: blocks.ShareableList(sequence)


def _create(make: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    made = make(*copy_of(arguments), **copy_of(options))
    is_pool = type(made).__module__ == "multiprocessing.pool"  # it makes its own copies
    return made if is_pool else _Proxy(made)


class _Proxy(Shared):
    """All that goes in or comes out is copied."""

    def __init__(self, held: Any) -> None:
        vars(self)["_held"] = held

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # else numpy would take it for an array, say
            raise AttributeError(name)
        value = getattr(self._held, name)
        return partial(self._call, name) if callable(value) else copy_of(value)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._held, name, copy_of(value))

    def __delattr__(self, name: str) -> None:
        delattr(self._held, name)

    def __bool__(self) -> bool:
        return bool(self._held)

    def __iter__(self) -> Iterator[Any]:
        return iter(copy_of(list(self._held)))

    def __iadd__(self, more: Any) -> "_Proxy":
        self.extend(more)
        return self

    def __deepcopy__(self, _: Any) -> Any:
        return self._getvalue()

    def _getvalue(self) -> Any:
        return copy_of(self._held)

    def _call(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        result = getattr(self._held, name)(*copy_of(arguments), **copy_of(options))
        is_view = isinstance(result, KeysView | ValuesView | ItemsView)
        return copy_of(list(result) if is_view else result)


for _name in _SPECIAL_METHODS:
    setattr(_Proxy, f"__{_name}__", partialmethod(_Proxy._call, f"__{_name}__"))
