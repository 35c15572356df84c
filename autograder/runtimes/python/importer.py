"""Imports the student's files and the course's provided modules, straight from the order."""

import builtins
import importlib.util
import marshal
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.statements import compile_statements
from autograder.sandbox.guest.faults import RefusedImport, fault_of
from autograder.sandbox.protocol import Fault


class Importer:
    """A finder and loader that goes last on `sys.meta_path`, so that no library is shadowed."""

    def __init__(self, order: Calls, on_library: Callable[[object], None]) -> None:
        """`on_library` is shown whatever student code imports that is not its own."""
        self.order, self._on_library = order, on_library
        self._loaded: list[ModuleType] = []
        self._skipped: list[tuple[str, Fault]] = []  # the text of each statement, and its fault
        self._builtins = vars(builtins) | {"__import__": self._import, "display": print}

    def __enter__(self) -> "Importer":
        sys.meta_path.append(self)
        vars(sys)["modules"].update(dict.fromkeys(self.order.refused))  # None bars an import
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(ValueError):
            sys.meta_path.remove(self)
        for module in self._loaded:
            if sys.modules.get(module.__name__) is module:
                del sys.modules[module.__name__]

    def load(self, name: str) -> ModuleType:
        """The student's module of that name, even if a library has the same."""
        spec = self.find_spec(name)
        assert spec
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(name, module)
        self.exec_module(module)
        return module

    def skipped_faults(self) -> list[Fault]:
        return [fault for _, fault in self._skipped[:20]]

    def lost(self, name: str) -> Fault | None:
        """The skipped statement that should have defined `name`."""
        binds = re.compile(rf"\b(?:import\b[^#]*|def\s+|class\s+)\b{name}\b|\b{name}\b[\w, ]*=")
        return next((fault for text, fault in self._skipped if binds.search(text)), None)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        is_package = any(file.startswith(stem + "/") for file in self.order.sources) or any(
            module.startswith(name + ".") for module in self.order.provided
        )
        file = next(
            (f for f in (f"{stem}.py", f"{stem}/__init__.py") if f in self.order.sources), None
        )
        if not (file or is_package or name in self.order.provided):
            return None
        return ModuleSpec(name, self, origin=file, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        self._loaded.append(module)
        if code := self.order.provided.get(module.__name__):
            exec(marshal.loads(code), vars(module))
        elif file := module.__spec__.origin:
            vars(module).update(__builtins__=self._builtins, __file__=file)
            self._execute(file, vars(module))

    def _execute(self, file: str, namespace: dict[str, Any]) -> None:
        """Run a file one statement at a time, so that a failed experiment spares the functions."""
        for text, code in compile_statements(file, tuple(self.order.sources[file])):
            try:
                if isinstance(code, SyntaxError):
                    raise code
                exec(code, namespace)
            except BaseException as error:
                self._skipped.append((text, fault_of(error)))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """What `import` does in student code."""
        if level and not (globals or {}).get("__package__"):  # `from .helpers import ...`
            if not name:
                folder = ModuleType("submission")
                vars(folder)["__getattr__"] = self._import
                return folder
            level = 0
        top = name.partition(".")[0]
        if not level and top in self.order.refused:
            raise RefusedImport(f"{top} is a ready-made learner, which this course does not allow")
        module = builtins.__import__(name, globals, locals, fromlist, level)
        for reached in (
            module,
            sys.modules.get(name),
            *(vars(module).get(n) for n in fromlist or ()),
        ):
            if not any(reached is own for own in self._loaded):
                self._on_library(reached)
        if not level and f"{name}.py" in self.order.sources and _is_library(top):
            return self._library_then_own(module)
        return module

    def _library_then_own(self, library: ModuleType) -> ModuleType:
        """For a student file named like a library: it supplies only what the library lacks."""
        own: list[ModuleType] = []

        def attribute(name: str) -> Any:
            if name == "__all__" and not hasattr(library, name):
                return [public for public in vars(library) if not public.startswith("_")]
            if hasattr(library, name) or name.startswith("__"):
                return getattr(library, name)
            if not own:
                own.append(library)  # in case the file imports its own name
                own[0] = self.load(library.__name__)
            return getattr(own[0], name)

        both = ModuleType(library.__name__)
        vars(both)["__getattr__"] = attribute
        return both


def _is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or PathFinder.find_spec(name) is not None
