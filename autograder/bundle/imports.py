"""Which of a course's files a module brings with it, to the sandbox or into a handout."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from autograder.bundle.bundle import Bundle
from autograder.errors import StaffError

PACKAGES = ("checks", "drivers", "reference")
TEMPLATE = "student_template"  # its files are top-level modules, as they are for students


def path_of(bundle: Bundle, module: str) -> str | None:
    stem = module.replace(".", "/")
    if module.partition(".")[0] not in PACKAGES:
        stem = f"{TEMPLATE}/{stem}"
    return next((p for p in (f"{stem}/__init__.py", f"{stem}.py") if p in bundle.files), None)


def with_imports(bundle: Bundle, modules: Iterable[str], lazy_too: bool = True) -> dict[str, str]:
    """The paths of these modules, and of the course's modules that they import, by name."""
    found: dict[str, str] = {}
    wanted = list(modules)
    while wanted:
        module = wanted.pop()
        if package := module.rpartition(".")[0]:
            wanted.append(package)
        if module not in found and (path := path_of(bundle, module)):
            found[module] = path
            wanted += _imported_by(bundle, path, lazy_too)
    return dict(sorted(found.items()))


def provided_modules(bundle: Bundle, problem: str) -> dict[str, str]:
    """The source of each module in student_template/ that a problem's code may import."""
    listed = bundle.course.problems[problem].provides
    for name in listed:
        if not path_of(bundle, name):
            raise StaffError(
                f"course.toml: problems.{problem}.provides: no {name}.py in student_template"
            )
    return {
        name: bundle.text(path)
        for name, path in with_imports(bundle, listed, lazy_too=False).items()
        if path.startswith(TEMPLATE) and name not in bundle.course.problems
    }


def _imported_by(bundle: Bundle, path: str, lazy_too: bool) -> Iterator[str]:
    try:
        tree = ast.parse(bundle.text(path))
    except SyntaxError as error:
        raise StaffError(f"{path}, line {error.lineno}: {error.msg}") from error
    folders = [part for part in PurePosixPath(path).parent.parts if part != TEMPLATE]
    for node in ast.walk(tree) if lazy_too else tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = folders[: len(folders) + 1 - node.level] if node.level else []
            package = [*start, node.module] if node.module else start
            yield from (".".join([*package, alias.name]) for alias in node.names)
