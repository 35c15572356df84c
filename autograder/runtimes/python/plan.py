"""What importing a student's files will run, and what the student should be told about that."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from autograder.runtimes.python.needs import DEFINITIONS, IMPORTS, Line, Needs
from autograder.runtimes.python.order import Calls
from autograder.runtimes.python.statements import ParsedModule, Statement, parse_module
from autograder.sandbox.protocol import Fault, Kind

MOST_ABANDONED = 3  # after so many stopped imports, only what is sure to be quick is run


class Plan:
    def __init__(self, order: Calls) -> None:
        self.modules: dict[str, ParsedModule] = {
            file: parse_module(file, order.sources) for file in order.sources
        }
        self.left_out: set[Statement] = set()
        self.abandoned: dict[Statement, Fault] = {}
        self.must_stay_callable: set[str] = set()
        self._plain_experiments: set[Statement] = set()  # which the student expects to be left out
        self._needs: Needs | None = None
        statements = {file: module.statements for file, module in self.modules.items()}
        if order.abandoned or not all(map(_only_defines, statements.values())):
            self._needs = needs = Needs(statements, order.main, order.functions)
            self.must_stay_callable = needs.must_stay_callable
            self.left_out = {line.statement for line in needs.lines if not needs.runs(line)}
            for line in needs.lines:
                is_read = any(needs.is_read(line.module, name) for name in line.writes)
                if line.statement.is_guarded and not is_read:
                    self._plain_experiments.add(line.statement)
                if needs.runs(line) and (fault := _abandoned_for(line, order.abandoned)):
                    self.abandoned[line.statement] = fault

    def names_left_out(self) -> set[str]:
        lines = self._needs.lines if self._needs else []
        return {name for line in lines if line.statement in self.left_out for name in line.writes}

    def remarks(self, file: str) -> Iterator[Fault]:
        """On a file that has been imported."""
        module = self.modules[file]
        yield from self._later_changes(file)
        yield from module.magics_not_run
        previous = None
        for statement in module.statements:
            is_told = statement in self.left_out and statement not in self._plain_experiments
            if is_told and previous != (statement.file, statement.cell):
                yield Fault(Kind.UNNEEDED, place=statement.place)
            previous = (statement.file, statement.cell) if is_told else None

    def _later_changes(self, file: str) -> Iterator[Fault]:
        """Names that a needed function reads, or is, and that are set again after it."""
        if not self._needs:
            return
        told: set[str] = set()
        for line in self._needs.lines:
            if not (line.module == file and line.is_needed and line.effects.functions):
                continue
            read = {name for _, function in line.effects.functions for name in function.reads}
            for name in sorted((read | line.effects.binds) - told):
                writers = self._needs.writers(file, name)
                if name.isidentifier() and (change := _change_after(line, name, writers)):
                    told.add(name)
                    yield change


def _change_after(reader: Line, name: str, writers: list[Line]) -> Fault | None:
    earlier = [line for line in writers if line.position <= reader.position]
    if not earlier or writers[-1] is earlier[-1]:
        return None
    first, last = earlier[-1].statement, writers[-1].statement
    if isinstance(last.node, IMPORTS) or _is_stub(first.node) or _same(first.node, last.node):
        return None
    return Fault(Kind.CHANGED, name, last.place, cause=Fault(Kind.CHANGED, place=first.place))


def _abandoned_for(line: Line, faults: list[Fault]) -> Fault | None:
    for fault in faults:
        if fault.cause and fault.cause.place and line.statement.holds(fault.cause.place):
            return replace(fault, cause=None)
    is_last_try = len(faults) >= MOST_ABANDONED or any(not fault.cause for fault in faults)
    if is_last_try and not line.is_plain:
        return replace(faults[-1], cause=None)
    return None


def _only_defines(statements: list[Statement]) -> bool:
    """As most files do. They need no analysis, which takes as long as a few calls."""
    names = [each.node.name for each in statements if isinstance(each.node, DEFINITIONS)]
    return len(names) == len(set(names)) and all(
        not each.is_guarded
        and (isinstance(each.node, DEFINITIONS + IMPORTS) or _is_docstring(each.node))
        for each in statements
    )


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_stub(node: ast.stmt) -> bool:
    body = node.body if isinstance(node, DEFINITIONS) else [node]
    return all(isinstance(each, ast.Pass | ast.Raise) or _is_docstring(each) for each in body)


def _same(first: ast.stmt, second: ast.stmt) -> bool:
    return ast.dump(first) == ast.dump(second)
