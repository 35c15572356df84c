"""Imports a course's own Python files. A process serves one course."""

import importlib
import re
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.errors import StaffError, course_code

_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)", re.MULTILINE)
_PACKAGES = ("checks", "drivers", "reference")


def path_of(root: Path, module: str) -> Path:
    return root.joinpath(*module.split(".")).with_suffix(".py")


def load(root: Path, module: str, attribute: str, optional: bool = False) -> Any:
    """An attribute of a course module such as `checks.svm`; None if it is `optional` and absent."""
    path = path_of(root if module.startswith(_PACKAGES) else root / "student_template", module)
    found = getattr(_import(root, module), attribute, None) if path.is_file() else None
    if found is None and not optional:
        lack = f"does not define `{attribute}`" if path.is_file() else "is missing"
        raise StaffError(f"{path} {lack}")
    return found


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


def closure(root: Path, wanted: list[str]) -> list[Path]:
    """The course files of these modules, and of all that they import."""
    found: set[Path] = set()
    wanted = list(wanted)
    while wanted:
        module = wanted.pop()
        for path in (path_of(base, module) for base in (root, root / "student_template")):
            if path.is_file() and path not in found:
                found.add(path)
                for package, listed in _IMPORT.findall(path.read_text("utf-8", "replace")):
                    if dots := len(package) - len(package.lstrip(".")):
                        package = ".".join([*module.split(".")[:-dots], package[dots:]])
                    names = (f"{package}.{name}" for name in ["", *re.findall(r"[\w.]+", listed)])
                    wanted += filter(None, (name.strip(".") for name in names))
    return sorted(found)
