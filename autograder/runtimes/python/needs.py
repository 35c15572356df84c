"""Which top-level statements the graded functions need. The others are never run.

A statement is needed if it may bind or change a name that a graded function reads, or that another
needed statement does. In doubt it counts as needed: running it costs only time, since one that is
stopped is left out of the next try.
"""

import ast
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from autograder.runtimes.python.effects import FILES, Effects, effects_of
from autograder.runtimes.python.statements import Statement

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_ARITHMETIC = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.unaryop, ast.operator)
_BUILT_IN_SETTERS = {"exec", "globals", "setattr", "__import__"}


@dataclass(eq=False)
class Line:
    """A statement in its module, with all that running it may write to."""

    statement: Statement
    module: str
    position: int
    effects: Effects
    writes: set[str]
    is_needed: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it is sure to be quick."""
        if isinstance(self.statement.node, DEFINITIONS + IMPORTS):
            return True
        return not (self.effects.has_call or self.effects.has_loop)


class Needs:
    def __init__(
        self, modules: Mapping[str, list[Statement]], main: str, graded: Collection[str]
    ) -> None:
        self._graded = set(graded)
        self.lines = [
            Line(statement, module, position, effects_of(statement.node), set())
            for module, statements in modules.items()
            for position, statement in enumerate(statements)
        ]
        self._modules = list(modules)
        self._functions: dict[str, list[Effects]] = defaultdict(list)
        self._libraries = set(_BUILT_IN_SETTERS)
        for line in self.lines:
            for name, function in line.effects.functions:
                self._functions[name].append(function)
            if any(isinstance(node, IMPORTS) for node in _top_level(line.statement.node)):
                self._libraries |= line.effects.binds
        self._has_star = {line.module for line in self.lines if "*" in line.effects.binds}
        called = (name for all_ in self._functions.values() for f in all_ for name in f.calls)
        self.must_stay_callable = (self._graded | set(called)) & set(self._functions)

        self._sharers = self._who_shares()
        self._writers: dict[tuple[str, str], list[Line]] = defaultdict(list)
        self._note_writers()
        self._needed_until: dict[tuple[str, str], float] = {}
        self._waiting: list[Line] = []
        for name in graded:
            self._need(main, name, math.inf)
        for line in self.lines:
            if self._changes_the_surroundings(line):
                self._take(line)
        while self._waiting:
            self._follow(self._waiting.pop())

    def runs(self, line: Line) -> bool:
        """Definitions, imports and constants cost nothing, and may be looked up by name."""
        is_constant = line.is_plain and not line.effects.reads
        is_free = is_constant or isinstance(line.statement.node, DEFINITIONS + IMPORTS)
        return line.is_needed or (is_free and not line.statement.is_guarded)

    def writers(self, module: str, name: str) -> list[Line]:
        return [line for line in self._writers.get((module, name), []) if line.is_needed]

    def is_read(self, module: str, name: str) -> bool:
        return (module, name) in self._needed_until

    def _who_shares(self) -> dict[str, set[str]]:
        """For each variable, all that may reach the same object: a change is to them all."""
        variables = {
            name
            for line in self.lines
            if not isinstance(line.statement.node, DEFINITIONS + IMPORTS)
            and not _sets_a_number(line)
            for name in line.effects.binds
        }
        classes = (line.statement.node for line in self.lines)
        variables |= {node.name for node in classes if isinstance(node, ast.ClassDef)}
        sharers = {name: {name} for name in variables - self._libraries - self._graded}
        for line in self.lines:
            for names in line.effects.shared:
                if names.isdisjoint(self._graded):
                    group = {other for name in names for other in sharers.get(name, ())}
                    sharers |= dict.fromkeys(group, group)
        return sharers

    def _note_writers(self) -> None:
        for line in self.lines:
            line.writes = self._writes(line)
        unguarded = {
            (line.module, name)
            for line in self.lines
            if not (line.statement.is_guarded or _sets_a_placeholder(line))
            for name in line.effects.binds
        }
        for line in self.lines:
            for name in line.writes:
                # Code under the main guard only supplies what nothing else does.
                if not (line.statement.is_guarded and (line.module, name) in unguarded):
                    self._writers[line.module, name].append(line)

    def _writes(self, line: Line) -> set[str]:
        effects = line.effects
        # `predict = predict(...)` is an experiment that has lost its function, not a definition.
        lost = effects.binds & effects.calls & self.must_stay_callable
        changes = set(effects.changes)
        for callee in self._callees(effects):
            changes |= callee.binds | callee.changes
            if callee.changes_arguments:
                changes |= effects.passes - set(self._functions)
        if isinstance(line.statement.node, ast.Expr):  # a closure or a bound method keeps state
            changes |= effects.calls & self._sharers.keys()
        changes = {other for name in changes for other in self._sharers.get(name, [name])}
        return (effects.binds - lost) | (changes - self._libraries)

    def _callees(self, effects: Effects) -> Iterator[Effects]:
        """What a graded function leaves behind when it is tried out is no part of the answer."""
        seen, waiting = set(self._graded), [effects]
        while waiting:
            caller = waiting.pop()
            for name in (caller.reads | caller.attributes) & set(self._functions) - seen:
                seen.add(name)
                waiting += self._functions[name]
                yield from self._functions[name]

    def _changes_the_surroundings(self, line: Line) -> bool:
        """Such as a solver's options, which any code may come to read."""
        effects, callees = line.effects, list(self._callees(line.effects))
        if line.statement.is_guarded:
            return False
        if any(self._libraries & each.assigns_into - {"plt"} for each in [effects, *callees]):
            return True
        if any(isinstance(node, IMPORTS) for node in _top_level(line.statement.node)):
            return not isinstance(line.statement.node, IMPORTS) or "*" in effects.binds
        if effects.has_loop or not effects.calls.isdisjoint(self._graded):
            return False
        if self._libraries & effects.configures or (FILES in effects.changes and not callees):
            return True
        # As in `configure(tolerance=1e-9)`, from a helper file or with a library's setter inside.
        is_bare_call = isinstance(line.statement.node, ast.Expr)
        is_imported = not self._libraries.isdisjoint(effects.passes)
        return is_bare_call and any(
            (is_imported and bool(each.binds or each.changes - {FILES}))
            or (bool(self._libraries & each.configures) and not each.has_loop)
            for each in callees
        )

    def _take(self, line: Line) -> None:
        if not line.is_needed:
            line.is_needed = True
            self._waiting.append(line)

    def _need(self, module: str, name: str, position: float) -> None:
        """The name is read at that position of the module; at infinity, by a function."""
        if self._needed_until.get((module, name), -1) >= position:
            return
        self._needed_until[module, name] = position
        writers = self._writers.get((module, name), [])
        # In a notebook, the cell that it comes from may stand further down.
        for line in [each for each in writers if each.position < position] or writers[:1]:
            self._take(line)
        if module in self._has_star:
            self._need_elsewhere(module, {name})

    def _need_elsewhere(self, module: str, names: Collection[str]) -> None:
        for other in self._modules:
            for name in names if other != module else ():
                self._need(other, name, math.inf)

    def _follow(self, line: Line) -> None:
        functions = [function for _, function in line.effects.functions]
        for effects in [line.effects, *functions]:
            position = line.position if effects is line.effects else math.inf
            names = set(effects.reads)
            if effects.looks_up_by_name:
                names |= effects.words
            if not effects.reads.isdisjoint({"globals", "eval"}) or "modules" in effects.attributes:
                names |= set(self._functions)
            for name in names:
                self._need(line.module, name, position)
            self._need_elsewhere(line.module, effects.attributes | (names & {FILES}))
        for node in ast.walk(line.statement.node):
            if isinstance(node, ast.ImportFrom):
                self._need_elsewhere(line.module, [each.name for each in node.names])


def _sets_a_number(line: Line) -> bool:
    """Or anything else that cannot change."""
    node = line.statement.node
    parts = ast.walk(node.value) if isinstance(node, ast.Assign) else [node]
    return all(isinstance(part, _ARITHMETIC) for part in parts)


def _sets_a_placeholder(line: Line) -> bool:
    node = line.statement.node
    if not (isinstance(node, ast.Assign | ast.AnnAssign) and node.value):
        return False
    return ast.unparse(node.value) in ("None", "{}", "[]", "dict()", "list()")


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The statement, and those of an `if` or a `try` inside it."""
    yield node
    if isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)
