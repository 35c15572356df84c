"""What a piece of code reads, and what it may change, as far as its text tells."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

FILES = "<files>"  # stands among the names for the scratch folder
_CHANGES_ITS_OBJECT = re.compile(
    r"add|append|clear|discard|extend|fill|fit|insert|pop.*|register.*|remove|resize|reverse|"
    r"set.*|sort|update.*|load.*|__.*__|.*_"
)
_CHANGES_A_LIBRARY = re.compile(
    r"seed|.*_seed|set.*|use|register.*|.*filter.*|append|insert|extend|update|chdir|putenv|"
    r"enable.*|disable.*|configure|reload|exec|globals"
)
_WRITES_FILES = re.compile(r"open|save(?!fig).*|dump|write.*|to_(csv|pickle|json)|tofile|m.*dirs?")
_READS_FILES = re.compile(r"open|load.*|read.*|.*from(txt|file)|connect|memmap|glob|listdir")
_ONLY_SHOWS = {"print", "display", "plt", "pyplot", "sns", "ax", "axes", "axs", "fig", "pprint"}
_LOOKS_UP_BY_NAME = {"globals", "eval", "exec", "vars", "getattr", "modules", "__dict__"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass
class Effects:
    """Names are those of the module, not the code's own local ones."""

    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # in place
    assigns_into: set[str] = field(default_factory=set)  # by `name.x = ...` or `name[x] = ...`
    configures: set[str] = field(default_factory=set)  # by a call such as `name.seterr(...)`
    reads: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    passes: set[str] = field(default_factory=set)  # to a call, or as the object of a method
    # Names that may come to reach one object, as in `both = [one, other]` or `for one in both`.
    shared: list[set[str]] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # in its strings
    changes_arguments: bool = False
    has_loop: bool = False
    has_call: bool = False
    # The functions that it defines, methods and lambdas included, each with its name.
    functions: list[tuple[str, "Effects"]] = field(default_factory=list)

    @property
    def looks_up_by_name(self) -> bool:
        return not _LOOKS_UP_BY_NAME.isdisjoint(self.reads | self.attributes)


def effects_of(statement: ast.stmt) -> Effects:
    effects = Effects()
    _Walk(effects, effects.functions, local=set()).visit(statement)
    return effects


class _Walk(ast.NodeVisitor):
    def __init__(
        self, effects: Effects, functions: list[tuple[str, Effects]], local: set[str]
    ) -> None:
        self.effects, self.functions, self.local = effects, functions, local
        self.owner = ""  # the class whose body this is

    def visit_Name(self, node: ast.Name) -> None:
        self._note(
            self.effects.reads if isinstance(node.ctx, ast.Load) else self.effects.binds, node.id
        )

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str) and len(node.value) < 1000:
            self.effects.words.update(re.findall(r"\w+", node.value))

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self.effects.attributes.add(node.attr)
        self.visit_Subscript(node)

    def visit_Subscript(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._change(node)
            self._note(self.effects.assigns_into, _root(node))
        self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._note(self.effects.reads, _root(node.target))
        self._change(node.target)
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._share(*node.targets, node.value)
        self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._share(node.target, node.value or node.target)
        self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.While) -> None:
        self.effects.has_loop = True
        if isinstance(node, ast.For):
            self._share(node.target, node.iter)
        self.generic_visit(node)

    visit_While = visit_For

    def visit_Expr(self, node: ast.Expr) -> None:
        """A call whose result is dropped is made for its effect."""
        if isinstance(call := node.value, ast.Call) and _root(call.func) not in _ONLY_SHOWS:
            if isinstance(call.func, ast.Attribute):
                self._change(call.func)
            if isinstance(call.func, ast.Attribute) or _root(call.func) == "setattr":
                for argument in call.args[:1]:  # as in np.fill_diagonal(H, 0)
                    self._change(argument)
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        effects, root = self.effects, _root(node.func)
        name = getattr(node.func, "attr", root)
        effects.has_call = True
        if isinstance(node.func, ast.Name):
            self._note(effects.calls, name)
        elif _CHANGES_ITS_OBJECT.fullmatch(name):
            self._change(node.func)
            self._share(node)
        if _CHANGES_A_LIBRARY.fullmatch(name) and root not in _ONLY_SHOWS:
            self._note(effects.configures, root)
        if _WRITES_FILES.fullmatch(name):
            effects.changes.add(FILES)
        if _READS_FILES.fullmatch(name):
            effects.reads.add(FILES)
        for passed in [node.func, *node.args, *(keyword.value for keyword in node.keywords)]:
            self._note(effects.passes, _root(passed))
        for keyword in node.keywords:
            if keyword.arg == "out":
                self._change(keyword.value)
        self.generic_visit(node)

    def visit_alias(self, node: ast.alias) -> None:
        self._note(self.effects.binds, node.asname or node.name.partition(".")[0])

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._note(self.effects.binds, node.name)
        bound_before, outer = set(self.effects.binds), self.owner
        self.owner = node.name
        self.generic_visit(node)
        self.effects.binds, self.owner = bound_before, outer

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        name = getattr(node, "name", "")
        self._note(self.effects.binds, name)
        for decorator in getattr(node, "decorator_list", []):
            self.visit(decorator)
            self._note(self.effects.calls, _root(decorator))
        for part in filter(None, [node.args, getattr(node, "returns", None)]):
            self.visit(part)
        inner = Effects()
        self.functions.append((self.owner if name == "__init__" else name, inner))
        walk = _Walk(inner, self.functions, self.local | _local_names(node))
        for statement in node.body if isinstance(node.body, list) else [node.body]:
            walk.visit(statement)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        self.effects.has_loop = True
        self.visit(node.generators[0].iter)  # it alone belongs to the scope around
        targets = (part for each in node.generators for part in ast.walk(each.target))
        own = {part.id for part in targets if isinstance(part, ast.Name)}
        _Walk(self.effects, self.functions, self.local | own).generic_visit(node)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _note(self, names: set[str], name: str) -> None:
        if name and name not in self.local:
            names.add(name)

    def _share(self, *parts: ast.expr) -> None:
        self.effects.shared.append({name for part in parts for name in _held(part)} - self.local)

    def _change(self, target: ast.expr) -> None:
        self._note(self.effects.changes, _root(target))
        self.effects.changes_arguments |= _root(target) in self.local  # or one of its own locals


def _root(node: ast.expr) -> str:
    """`a`, for `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _held(node: ast.AST) -> Iterator[str]:
    """The names whose objects may be, or be inside, its value. Arithmetic makes new ones."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Subscript):
        yield from _held(node.value)
    elif not isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.JoinedStr | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _held(child)


def _local_names(function: ast.AST) -> set[str]:
    local, declared_global = set(), set()
    waiting = list(ast.iter_child_nodes(function))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            local.add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.alias):
            local.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            local.add(node.name)
        if not isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
            waiting += ast.iter_child_nodes(node)
    return local - declared_global
