"""Imports a course's own Python files. A process serves one course."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.errors import StaffError, course_code

_PACKAGES = ("checks", "drivers", "reference")


def path_of(root: Path, module: str) -> Path:
    return root.joinpath(*module.split(".")).with_suffix(".py")


def load(root: Path, module: str, attribute: str) -> Any:
    """An attribute of a course module such as `checks.svm`."""
    path = path_of(root, module)
    if not path.is_file():
        raise StaffError(f"{path} is missing")
    loaded = _import(root, module)
    if not hasattr(loaded, attribute):
        raise StaffError(f"{path} does not define `{attribute}`")
    return getattr(loaded, attribute)


def _import(root: Path, module: str) -> ModuleType:
    # The root stays off sys.path, where its other folders could shadow libraries.
    for package in _PACKAGES:
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(root / package)]
            sys.modules[package] = module_from_spec(spec)
    if (template := str(root / "student_template")) not in sys.path:
        sys.path.append(template)
    with course_code(root):
        return importlib.import_module(module)
