"""Parses a notebook cell as IPython does, and turns its magics into the Python that they run."""

import ast
import re
import shlex
from contextlib import suppress
from typing import Any

RUN = "__run__"  # stands for %run, with the file's name as its argument
_RUN_THEIR_CODE = ("time", "prun", "capture")
_NEED_NO_PERCENT = re.compile(r"(run|time|timeit|pylab|matplotlib|pip|cd|ls) [^\n]*\s*")
_OPTIONS = re.compile(r"(?:--no-raise-error |-[qr] |-[lsTD] \S+ )*")
_PYLAB = """\
import numpy, matplotlib
from matplotlib import mlab, pylab, pyplot
np, plt = numpy, pyplot
from matplotlib.pylab import *
from numpy import *
"""


class CellParser(ast.NodeTransformer):
    """`not_run` collects the line and the text of each magic that can have no effect here."""

    def __init__(self, filename: str) -> None:
        self._filename = filename
        self.not_run: list[tuple[int, str]] = []

    def parse(self, cell: str, first_line: int, is_notebook: bool = True) -> list[ast.stmt]:
        """A script may hold magics on lines of their own, pasted from a notebook, but no more."""
        try:
            tree = self._parse_at(cell, first_line)
        except SyntaxError as error:
            python = _as_python(cell, is_notebook)
            if python.strip() == cell.strip():
                raise
            try:
                tree = self._parse_at(python, first_line)
            except SyntaxError:
                if "get_ipython()" not in python:
                    raise error from None
                raise
            cell = python
        self._lines, self._first_line = cell.split("\n"), first_line
        return list(self.visit(tree).body) if "get_ipython()" in cell else tree.body

    def visit_Expr(self, node: ast.Expr) -> Any:
        code = self._code_of(node.value)
        return self.generic_visit(node) if code is None else code or _at(node, ast.Pass())

    def visit_Assign(self, node: ast.Assign) -> Any:
        code = self._code_of(node.value)
        if code is None:
            return self.generic_visit(node)
        last = code.pop() if code and isinstance(code[-1], ast.Expr) else None
        node.value = (
            last.value if isinstance(last, ast.Expr) else _at(node, ast.List([], ast.Load()))
        )
        return [*code, node]

    def _code_of(self, node: ast.expr) -> list[ast.stmt] | None:
        """What a magic runs in the notebook's own namespace; None if `node` is no magic."""
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
                words = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            case _:
                return None
        if method == "magic" and words:  # as older versions export it
            method, words = "run_line_magic", list(words[0].partition(" ")[::2])
        name, line, body = [*words, "", "", ""][:3]
        if method == "run_cell_magic" and name in _RUN_THEIR_CODE:
            return self._inner(body, node, on_following_lines=True)
        if method == "system" and name.startswith("mkdir "):
            method, name, line = "run_line_magic", "mkdir", name.removeprefix("mkdir ")
        if method == "run_line_magic" and (code := _line_magic(name, line)) is not None:
            return self._inner(code, node, on_following_lines=False)
        marks = {"run_line_magic": "%", "run_cell_magic": "%%"}
        self.not_run.append((node.lineno, f"{marks.get(method, '!')}{name}".split(" ")[0]))
        return []

    def _inner(self, code: str, magic: ast.expr, on_following_lines: bool) -> list[ast.stmt]:
        """In a notebook, the body of a cell magic has lines of its own. In an export it has not."""
        inner = CellParser(self._filename)
        following = self._lines[magic.lineno - self._first_line + 1 :]
        has_lines = on_following_lines and not "".join(following).strip() and len(following) > 1
        statements = inner.parse(code, magic.lineno + 1 if has_lines else magic.lineno)
        self.not_run += [
            (line if has_lines else magic.lineno, text) for line, text in inner.not_run
        ]
        return statements if has_lines else [_at(magic, each) for each in statements]

    def _parse_at(self, code: str, first_line: int) -> ast.Module:
        return ast.parse("\n" * (first_line - 1) + code, self._filename)


def _line_magic(name: str, line: str) -> str | None:
    if name in ("time", "prun"):
        return _OPTIONS.sub("", line.strip(), count=1)
    if name == "pylab":
        return _PYLAB
    if name in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[= ](.*)", line)):
        return f"__import__('os').environ[{setting[1]!r}] = {setting[2]!r}"
    if name == "mkdir" and re.fullmatch(r"[\w./ -]+", line):
        folders = [word for word in line.split() if not word.startswith("-")]
        return "; ".join(f"__import__('os').makedirs({each!r}, exist_ok=True)" for each in folders)
    if name == "run":
        with suppress(ValueError, StopIteration):
            target = next(word for word in shlex.split(line) if not word.startswith("-"))
            return f"{RUN}({target!r})"
    return None


def _at(place: ast.AST, tree: Any) -> Any:
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree


def _as_python(cell: str, is_notebook: bool) -> str:
    """By IPython's own rules, with every line left at its number."""
    if not is_notebook and not re.search(r"(?m)^\s*[%!]", cell):
        return cell
    from IPython.core import inputtransformer2 as ipython

    manager = ipython.TransformerManager()
    if not is_notebook:
        manager.cleanup_transforms, manager.line_transforms = [], []
        manager.token_transformers = [ipython.EscapedCommand]
    elif _NEED_NO_PERCENT.fullmatch(cell):
        cell = "%" + cell
    lines = cell.split("\n")
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    try:
        python = manager.transform_cell("\n".join(lines[start:])).split("\n")
    except (SyntaxError, RuntimeError):
        return cell
    aligned = [""] * start
    for line in python:
        index = len(aligned)
        aligned.append(line)
        is_magic = index < len(lines) and "get_ipython()" in line and line != lines[index]
        while is_magic and index + 1 < len(lines) and lines[index].endswith("\\"):
            aligned.append("")  # IPython has joined the continuation lines
            index += 1
    return "\n".join(aligned + [""] * (len(lines) + 1 - len(aligned)))
