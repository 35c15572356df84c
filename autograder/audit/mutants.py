"""Small faults put into a reference solution, each of which the checks should notice."""

import ast
import copy
import difflib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

_SWAPS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_OPPOSITES = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sum", "mean"),
    ("ones", "zeros"),
]
_RENAMES = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}


@dataclass(frozen=True)
class Mutant:
    source: str
    change: str  # "function: old -> new"; it survives edits elsewhere in the file
    diff: str


def mutants(source: str) -> list[Mutant]:
    found: dict[str, Mutant] = {}
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef):
            for node, context in _nodes(function.body):
                for replacement in _replacements(node):
                    mutated = _spliced(source, node, replacement)
                    found.setdefault(
                        mutated,
                        _describe(source, mutated, function.name, context, node, replacement),
                    )
    seen: Counter[str] = Counter()
    numbered = []
    for mutant in found.values():
        seen[mutant.change] += 1
        again = f" (no. {seen[mutant.change]})" if seen[mutant.change] > 1 else ""
        numbered.append(replace(mutant, change=mutant.change + again))
    return numbered


def _nodes(nodes: list[Any], parent: Any = None) -> Iterator[tuple[Any, Any]]:
    """Each node with its parent, but for annotations and the insides of f-strings."""
    for node in nodes:
        yield node, parent
        if not isinstance(node, ast.JoinedStr | ast.arguments):
            notes = (getattr(node, "annotation", None), getattr(node, "returns", None))
            yield from _nodes([c for c in ast.iter_child_nodes(node) if c not in notes], node)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    def but(**changes: Any) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(changes)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (but(op=other()) for other in _SWAPS.get(type(op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)  # a term or a condition is dropped
        case ast.Compare(ops=[op]):
            yield from (but(ops=[other()]) for other in _SWAPS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from map(ast.Constant, (value + 1, 0) if value else (1,))
        case ast.Attribute(attr=name) if name in _RENAMES:
            yield but(attr=_RENAMES[name])
        case ast.Call(
            args=args, keywords=keywords
        ):  # a constraint, or another argument, is dropped
            yield from (but(keywords=[k for k in keywords if k is not gone]) for gone in keywords)
            for index in range(2, len(args)):
                yield but(args=[*args[:index], ast.Constant(None), *args[index + 1 :]])
        case ast.List(elts=[_, _, *_] as items):
            yield from (but(elts=[each for each in items if each is not gone]) for gone in items)


def _spliced(source: str, node: Any, replacement: ast.AST) -> str:
    lines = source.encode().splitlines(keepends=True)  # columns count bytes
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
    text = ast.unparse(replacement)
    if isinstance(replacement, ast.BinOp | ast.BoolOp | ast.Compare | ast.UnaryOp | ast.IfExp):
        text = f"({text})"
    data = b"".join(lines)
    return (data[:start] + text.encode() + data[end:]).decode()


def _describe(
    source: str, mutated: str, function: str, parent: Any, node: Any, new: ast.AST
) -> Mutant:
    change = f"{function}: {ast.unparse(node)} -> {ast.unparse(new)}"
    if isinstance(node, ast.Constant):  # there are many ones and zeros
        change += f" in {ast.unparse(parent).splitlines()[0]}"
    lines = difflib.unified_diff(source.splitlines(), mutated.splitlines(), n=0, lineterm="")
    return Mutant(mutated, change, "\n".join(list(lines)[2:]))
