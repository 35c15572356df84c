"""A student's file as top-level statements, which can be left out or fail one by one."""

import __future__

import ast
import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from types import CodeType

from autograder.runtimes.python.magics import RUN, CellParser
from autograder.runtimes.python.order import Source
from autograder.sandbox.protocol import STUDENT_PREFIX, Fault, Kind, Place

_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    file: str  # the one that it stands in, which %run makes differ from the module's
    cell: int
    is_guarded: bool = False  # it is under `if __name__ == "__main__":`

    @property
    def place(self) -> Place:
        return self.file, self.node.lineno

    def holds(self, place: Place) -> bool:
        decorators = getattr(self.node, "decorator_list", [])
        first = min(each.lineno for each in [self.node, *decorators])
        return place[0] == self.file and first <= place[1] <= (self.node.end_lineno or first)

    def compiled(self, postpones_annotations: bool) -> CodeType:
        flags = __future__.annotations.compiler_flag if postpones_annotations else 0
        return compile(ast.Module([self.node], []), STUDENT_PREFIX + self.file, "exec", flags, True)


@dataclass
class ParsedModule:
    statements: list[Statement] = field(default_factory=list)
    broken_cells: list[tuple[str, SyntaxError]] = field(default_factory=list)  # with their text
    magics_not_run: list[Fault] = field(default_factory=list)
    error: SyntaxError | None = None  # a script that does not parse has no statements


def parse_module(file: str, sources: Mapping[str, Source]) -> ParsedModule:
    module = ParsedModule()
    try:
        module.statements = list(_statements(file, sources, module, running=(file,)))
    except SyntaxError as error:
        module.error = error
    return module


def _statements(
    file: str, sources: Mapping[str, Source], module: ParsedModule, running: tuple[str, ...]
) -> Iterator[Statement]:
    source, next_line = sources[file], 1
    parser = CellParser(STUDENT_PREFIX + file)
    for number, cell in enumerate(source.cells):
        first_line, next_line = next_line, next_line + cell.count("\n") + 1
        try:
            _require_text(cell, file, first_line)
            nodes = parser.parse(cell, first_line, source.is_notebook) if cell.strip() else []
        except SyntaxError as error:
            if len(source.cells) == 1 and len(running) == 1:
                raise
            module.broken_cells.append((cell, error))
            continue
        for node, is_guarded in _flattened(nodes, is_guarded=False):
            target = _run_target(node)
            if target is None:
                yield Statement(node, file, number, is_guarded)
            elif (found := _file_named(target, sources)) and found not in running:
                yield from _statements(found, sources, module, (*running, found))
            else:
                parser.not_run.append((node.lineno, f"%run {target}"))
    module.magics_not_run += [
        Fault(Kind.MAGIC, text, (file, line)) for line, text in parser.not_run
    ]


def _require_text(cell: str, file: str, first_line: int) -> None:
    if "\0" in cell:
        line = first_line + cell.count("\n", 0, cell.index("\0"))
        place = STUDENT_PREFIX + file, line, 1, ""
        raise SyntaxError("this is not UTF-8 text; save it as UTF-8", place)


def _flattened(nodes: list[ast.stmt], is_guarded: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Each import on its own, so that an absent library takes no other with it."""
    for node in nodes:
        if isinstance(node, ast.If) and ast.unparse(node.test) in _MAIN_GUARDS:
            yield from _flattened(node.body, is_guarded=True)
            yield from _flattened(node.orelse, is_guarded)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for name in node.names:
                single = copy.copy(node)
                single.names = [name]
                yield single, is_guarded
        elif not isinstance(node, ast.Pass):
            yield node, is_guarded


def _run_target(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Name(name), [ast.Constant(str(target))])) if name == RUN:
            return target
    return None


def _file_named(target: str, sources: Mapping[str, Source]) -> str | None:
    """By its path, or else by its name, since the folder may be one on the student's machine."""
    path = PurePosixPath(
        target.replace("\\", "/").removesuffix(".ipynb").removesuffix(".py") + ".py"
    )
    return next((file for file in (str(path), path.name) if file in sources), None)
