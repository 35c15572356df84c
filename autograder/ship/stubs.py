"""A stub is the reference with its working taken out, so that signatures are written once."""

import ast
from collections.abc import Collection
from pathlib import Path

from autograder.bundle.bundle import Bundle
from autograder.bundle.imports import TEMPLATE
from autograder.files import write_whole
from autograder.grading.problem import Problem, load_problems

_BODY = "    raise NotImplementedError  # replace this line with your code"


def stub_of(reference: str, functions: Collection[str]) -> str:
    """Keeps the docstring, the imports, the graded `functions`' heads and the names those use."""
    lines = reference.split("\n")
    statements = ast.parse(reference).body
    graded = [s for s in statements if isinstance(s, ast.FunctionDef) and s.name in functions]
    heads = [part for s in graded for part in (s.args, s.returns) if part]
    used = {node.id for head in heads for node in ast.walk(head) if isinstance(node, ast.Name)}

    stub, previous = "", 0
    for statement in statements:
        end = statement.end_lineno or 0
        if isinstance(statement, ast.FunctionDef) and statement in graded:
            first = statement.body[0]
            end = (first.end_lineno or 0) if ast.get_docstring(statement) else first.lineno - 1
            text = "\n\n" + "\n".join([*lines[statement.lineno - 1 : end], _BODY])
        elif _is_kept(statement, used, is_first=statement is statements[0]):
            gap = "\n" if previous and statement.lineno > previous + 1 else ""
            if isinstance(statement, ast.ClassDef):
                gap = "\n\n"
            text = gap + "\n".join(lines[statement.lineno - 1 : end])
        else:
            continue
        stub, previous = stub + text + "\n", end
    return stub.lstrip("\n")


def has_drifted(problem: Problem) -> bool:
    return problem.bundle.stub(problem.name).split() != _fresh_stub(problem).split()


def write_stubs(bundle: Bundle) -> list[Path]:
    """Into the course's folder. Returns the files that changed."""
    written = []
    for problem in load_problems(bundle):
        if (stub := _fresh_stub(problem)) != bundle.stub(problem.name):
            written.append(bundle.root / TEMPLATE / f"{problem.name}.py")
            write_whole(written[-1], stub)
    return written


def _fresh_stub(problem: Problem) -> str:
    return stub_of(problem.bundle.reference(problem.name), problem.functions)


def _is_kept(statement: ast.stmt, used: set[str], is_first: bool) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return True
        case ast.Expr(value=ast.Constant()):
            return is_first
        case ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
            return name in used
    return False
