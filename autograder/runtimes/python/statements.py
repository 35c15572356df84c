"""Compiles a student's file into statements that can fail one by one."""

import __future__

import ast
import re
from functools import cache
from types import CodeType

from autograder.sandbox.protocol import STUDENT_PREFIX

# %magic, !shell, name = !shell and help?
_NOTEBOOK_ONLY = re.compile(r"(\s*)(?:(?:\w+\s*=\s*)?[%!?]|[\w.]+\?+\s*$)")


@cache
def compile_statements(
    file: str, cells: tuple[str, ...]
) -> list[tuple[str, CodeType | SyntaxError]]:
    """The text and code of each. A file that does not parse is an error; a notebook cell is not."""
    filename, flags = STUDENT_PREFIX + file, 0
    lines: list[str] = []
    compiled: list[tuple[str, CodeType | SyntaxError]] = []
    for cell in cells:
        first = len(lines)
        lines += cell.split("\n")
        try:
            statements = _parse([""] * first + lines[first:], filename) if cell else []
        except SyntaxError as error:
            if len(cells) == 1:
                raise
            compiled.append((cell, error))
            continue
        for statement in statements:
            text = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
            try:
                code = compile(ast.Module([statement], []), filename, "exec", flags, True)
                flags |= code.co_flags & __future__.annotations.compiler_flag
                compiled.append((text, code))
            except SyntaxError as error:  # such as `return` outside a function
                compiled.append((text, error))
    return compiled


def _parse(lines: list[str], filename: str) -> list[ast.stmt]:
    """Parse, passing over lines that only a notebook understands."""
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise SyntaxError("this is not UTF-8 text; save it as UTF-8", (filename, number, 1, ""))
    while True:
        try:
            return ast.parse("\n".join(lines), filename).body
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            magic = _NOTEBOOK_ONLY.match(lines[index])
            if not magic:
                raise
            lines[index] = magic[1] + "pass"
