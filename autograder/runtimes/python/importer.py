"""Imports the student's files and the course's provided modules, straight from the order."""

import ast
import builtins
import importlib.util
import linecache
import marshal
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.runtimes.python.effects import effects_of
from autograder.runtimes.python.magics import RUN
from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.plan import Plan
from autograder.runtimes.python.statements import Statement
from autograder.sandbox.guest.faults import RefusedImport, fault_of
from autograder.sandbox.protocol import MOST_REMARKS, STUDENT_PREFIX, Fault

_THROUGH_IPYNB = re.compile(r"ipynb\.fs\.(?:full|defs)\.")  # how that library imports a notebook


class Importer:
    """A finder and loader that goes last on `sys.meta_path`, so that no library is shadowed."""

    def __init__(self, order: Calls, root: str, on_library: Callable[[object], None]) -> None:
        """`root` stands for the top of the upload. `on_library` is shown each library imported."""
        self.order, self._on_library = order, on_library
        self._loaded: list[ModuleType] = []
        self._root = root
        self._failed: dict[Statement, Fault] = {}
        self._broken_cells: list[tuple[str, Fault]] = []  # each with its text
        self._executed: list[str] = []
        extras = {"__import__": self._import, "display": _display, RUN: _display}
        self._builtins = vars(builtins) | extras

    def __enter__(self) -> "Importer":
        sys.meta_path.append(self)
        for file, source in self.order.sources.items():  # for `inspect` and for debuggers
            lines = "\n".join(source.cells).splitlines(keepends=True)
            linecache.cache[STUDENT_PREFIX + file] = 0, None, lines, STUDENT_PREFIX + file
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

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.order)

    def remarks(self) -> list[Fault]:
        """What failed, and then what else the student should know."""
        left_out = self.plan.names_left_out()
        faults = [fault for _, fault in self._broken_cells]
        for fault in self._failed.values():
            missing = re.match(r"(?:NameError|ImportError): [\w ]*name '(\w+)'", fault.detail)
            if not (missing and missing[1] in left_out):  # else it is not needed either
                faults.append(fault)
        others = [remark for file in self._executed for remark in self.plan.remarks(file)]
        return [*list(dict.fromkeys(faults))[: MOST_REMARKS // 4], *others][:MOST_REMARKS]

    def lost(self, name: str) -> Fault | None:
        """The statement that should have defined `name`, and failed."""
        stars = []
        for statement, fault in self._failed.items():
            binds = effects_of(statement.node).binds
            if name in binds:
                return fault
            stars += [fault] if "*" in binds else []
        defines = re.compile(rf"\b(?:import\b[^#\n]*|def\s+|class\s+)\b{name}\b|\b{name}\b[\w, ]*=")
        cells = [fault for text, fault in self._broken_cells if defines.search(text)]
        return next(iter([*cells, *stars]), None)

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
            path = os.path.join(self._root, self.order.sources[file].path)
            vars(module).update(__builtins__=self._builtins, __file__=path)
            self._execute(file, vars(module))

    def _execute(self, file: str, namespace: dict[str, Any]) -> None:
        """Run a file one statement at a time, so that a failed experiment spares the functions."""
        plan, module = self.plan, self.plan.modules[file]
        if module.error:
            raise module.error
        self._executed.append(file)
        self._broken_cells += [(text, fault_of(error)) for text, error in module.broken_cells]
        self._failed |= {s: plan.abandoned[s] for s in module.statements if s in plan.abandoned}
        to_run = [s for s in module.statements if s not in plan.left_out and s not in self._failed]
        postpones = any(map(_postpones_annotations, to_run))
        functions = {}
        for statement in to_run:
            self._run(statement, namespace, postpones)
            if isinstance(node := statement.node, ast.FunctionDef) and node.name in namespace:
                functions[node.name] = namespace[node.name]
        for statement in to_run:  # a notebook's cells may have been run in another order
            if self._lacked_only_a_name(statement, namespace):
                del self._failed[statement]
                self._run(statement, namespace, postpones)
        for name in plan.must_stay_callable & set(functions):
            if not callable(namespace.get(name)):  # an experiment has reused the function's name
                namespace[name] = functions[name]

    def _run(self, statement: Statement, namespace: dict[str, Any], postpones: bool) -> None:
        try:
            exec(statement.compiled(postpones), namespace)
        except BaseException as error:
            self._failed[statement] = fault_of(error)

    def _lacked_only_a_name(self, statement: Statement, namespace: dict[str, Any]) -> bool:
        if statement not in self._failed:
            return False
        missing = re.match(r"NameError: name '(\w+)'", self._failed[statement].detail)
        is_superseded = not effects_of(statement.node).binds.isdisjoint(namespace)
        return bool(missing and missing[1] in namespace and not is_superseded)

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
        name = _THROUGH_IPYNB.sub("", name)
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


def _display(*_: Any, **__: Any) -> None:
    """A notebook shows things with this. Here nobody is looking."""


def _postpones_annotations(statement: Statement) -> bool:
    node = statement.node
    is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
    return is_future and "annotations" in effects_of(node).binds


def _is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or PathFinder.find_spec(name) is not None
