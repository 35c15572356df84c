"""Imports a bundle's own Python files, apart from those of any other course in the process."""

import importlib
import shutil
import sys
import tempfile
import threading
import traceback
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.bundle.bundle import Bundle
from autograder.bundle.imports import PACKAGES, TEMPLATE, path_of
from autograder.errors import StaffError
from autograder.files import write_folder
from autograder.installation import is_library

_ONE_COURSE_AT_A_TIME = threading.RLock()


class CourseCode:
    """Every course calls its modules `checks`, `toolbox` and so on, so they take turns.

    They are imported from a fresh copy of the bundle's files, where no old byte-code can lie.
    """

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.folder = Path(tempfile.mkdtemp(prefix="autograder-course-")).resolve()
        self.close = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        write_folder(self.folder, bundle.files)
        template = {path.stem for path in (self.folder / TEMPLATE).glob("*")}
        self._names = {*PACKAGES, *(name for name in template if not is_library(name))}
        self._modules = {name: self._package(name) for name in PACKAGES}

    def load(self, module: str, attribute: str, optional: bool = False) -> Any:
        """An attribute of a module such as `checks.svm`; None if it is `optional` and absent."""
        path = path_of(self._bundle, module)
        with self.running():
            found = getattr(importlib.import_module(module), attribute, None) if path else None
        if found is None and not optional:
            lack = f"does not define `{attribute}`" if path else "is missing"
            path = path or module.replace(".", "/") + ".py"
            raise StaffError(f"{self._bundle.root / path} {lack}")
        return found

    @contextmanager
    def running(self) -> Iterator[None]:
        """Course code runs in this block. What it raises is told with its file and line."""
        with _ONE_COURSE_AT_A_TIME, self._installed():
            try:
                yield
            except StaffError:
                raise
            except Exception as error:
                raise StaffError(self.describe(error)) from error

    def describe(self, error: BaseException) -> str:
        """An exception, placed at the last line of the course's own code that it passed through."""
        places = [(Path(f.filename), f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((Path(error.filename), error.lineno))
        text = f"{type(error).__name__}: {error}".replace(str(self.folder), str(self._bundle.root))
        for path, line in reversed(places):
            if path.is_relative_to(self.folder):
                return f"{path.relative_to(self.folder).as_posix()}, line {line}: {text}"
        return text

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """As a finder on `sys.meta_path`, it supplies the modules of student_template/."""
        if name not in self._names:
            return None
        return PathFinder.find_spec(name, [str(self.folder / TEMPLATE)])

    @contextmanager
    def _installed(self) -> Iterator[None]:
        if self in sys.meta_path:
            yield
            return
        displaced = self._take_out()
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._modules = self._take_out()
            sys.modules.update(displaced)

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._names]
        return {name: sys.modules.pop(name) for name in names}

    def _package(self, name: str) -> ModuleType:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(self.folder / name)]
        return module_from_spec(spec)
