"""The transformation for derivatives: it routes calls, operators, reads and writes to the hooks.

Each operand is still evaluated once, and in Python's order. `_engine/following/` has the hooks.
"""

import ast
from typing import Any

from ..._following import OPERATORS
from ..._rewrite import hook

_SYMBOLS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.MatMult),
    *(ast.LShift, ast.RShift, ast.BitAnd, ast.BitOr, ast.BitXor),
)
_POSITIONS = dict(zip(_SYMBOLS, range(len(OPERATORS)), strict=True))
# Functions that go by these names write into their first argument. A wrong guess does no harm.
_WRITERS = frozenset(
    {"at", "copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask", "shuffle"}
)
_WRITING_METHODS = frozenset({"fill", "put"})
_LOAD = ast.Load()


def _location(node: Any) -> dict[str, Any]:
    return {
        "lineno": node.lineno,
        "col_offset": node.col_offset,
        "end_lineno": node.end_lineno,
        "end_col_offset": node.end_col_offset,
    }


def _start(node: Any) -> dict[str, Any]:
    """Python places a method call on the last line of its attribute, so that must have one."""
    line, column = node.lineno, node.col_offset
    return {"lineno": line, "col_offset": column, "end_lineno": line, "end_col_offset": column}


def _call(function: ast.expr, node: ast.AST, *arguments: Any) -> ast.Call:
    where = _location(node)
    given = [x if isinstance(x, ast.AST) else ast.Constant(x, **where) for x in arguments]
    return ast.Call(function, given, [], **where)  # type: ignore[arg-type]


def _hook(name: str, node: ast.AST, *arguments: Any) -> ast.Call:
    return _call(hook(name, **_start(node)), node, *arguments)


def _method(slot: ast.expr, name: str, node: ast.AST, *arguments: Any) -> ast.Call:
    return _call(ast.Attribute(slot, name, _LOAD, **_start(node)), node, *arguments)


def _read(name: str, node: ast.AST) -> ast.expr:
    return ast.Name(name, _LOAD, **_location(node))


def _reader(name: str, node: ast.AST) -> ast.expr:
    nothing = ast.arguments([], [], None, [], [], None, [])
    return ast.Lambda(nothing, _read(name, node), **_location(node))


def _is_literal(node: ast.AST) -> bool:
    if type(node) is ast.BinOp:
        return _is_literal(node.right) and _is_literal(node.left)
    return _is_literal(node.operand) if type(node) is ast.UnaryOp else type(node) is ast.Constant


class _Rewriter(ast.NodeTransformer):
    def __init__(self, class_name: str) -> None:
        self._prefix = "_" + class_name.lstrip("_") if class_name.strip("_") else ""
        self._outer_names: set[str] = set()

    def _name(self, node: ast.Attribute) -> str:
        is_private = node.attr.startswith("__") and not node.attr.endswith("__")
        return self._prefix + node.attr if is_private else node.attr

    def rewrite_body(self, node: Any) -> Any:
        if type(node) is ast.Lambda:
            node.body = self.visit(node.body)
        else:
            node.body = self.generic_visit(ast.Module(node.body, [])).body  # type: ignore[attr-defined]
        return node

    def _kept(self, node: ast.AST) -> ast.AST:
        return node

    # A class's methods get twins of their own when they are called. Patterns allow no calls.
    visit_ClassDef = visit_MatchValue = visit_MatchClass = visit_MatchMapping = _kept
    visit_Constant = visit_Name = visit_TypeAlias = _kept

    def visit_Lambda(self, node: Any) -> Any:
        arguments = node.args
        arguments.defaults = [self.visit(x) for x in arguments.defaults]
        arguments.kw_defaults = [x and self.visit(x) for x in arguments.kw_defaults]
        # A decorator may read the bytecode, as Numba's does.
        return node if getattr(node, "decorator_list", None) else self.rewrite_body(node)

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda

    def visit_Call(self, node: ast.Call) -> ast.AST:
        f = node.func
        if type(f) is ast.Attribute:
            name = f.attr
            if f.end_lineno != f.lineno:  # where Python reports a call in a chain
                node.lineno = f.end_lineno or f.lineno
                node.col_offset = max((f.end_col_offset or 0) - len(name), 0)
            if name in _WRITING_METHODS:
                node.func = _hook("writing_method", node, self._target(f.value), name)
            else:
                node.func = _hook("method", node, self.visit(f.value), self._name(f))
        else:
            name = getattr(f, "id", "")
            node.func = _hook("callee", node, self.visit(f))
        written = [ast.dump(x.value) for x in node.keywords if x.arg == "out"]
        if name in _WRITERS and node.args:
            written.append(ast.dump(node.args[0]))

        def operand(x: ast.expr) -> Any:
            return self._target(x) if written and ast.dump(x) in written else self.visit(x)

        node.args = list(map(operand, node.args))
        for keyword in node.keywords:
            keyword.value = (operand if keyword.arg else self.visit)(keyword.value)
        if written:
            node.func, node.args = hook("writing", **_start(node)), [node.func, *node.args]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if _is_literal(node):
            return node
        operands = self.visit(node.left), self.visit(node.right)
        return _hook("binary", node, *operands, _POSITIONS[type(node.op)])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if type(node.op) is ast.USub and not _is_literal(node):
            return _hook("negative", node, self.visit(node.operand))
        return self.generic_visit(node)

    def _access(self, node: ast.Attribute | ast.Subscript) -> ast.AST:
        if type(node.ctx) is ast.Del:
            return self.generic_visit(node)
        if type(node.ctx) is ast.Store:
            return ast.Attribute(self._slot(node), "value", node.ctx, **_start(node))
        if isinstance(node, ast.Attribute):
            return _hook("get_attribute", node, self.visit(node.value), self._name(node))
        return _hook("get_item", node, self.visit(node.value), self.visit(node.slice))

    visit_Attribute = visit_Subscript = _access

    def _slot(self, node: ast.Attribute | ast.Subscript) -> ast.expr:
        if isinstance(node, ast.Attribute):
            return _hook("attribute", node, self._target(node.value), self._name(node))
        return _hook("item", node, self._target(node.value), self.visit(node.slice))

    def _target(self, node: ast.expr) -> Any:
        """An expression that is written into: its value, but its slot for a plain array."""
        if isinstance(node, ast.Attribute | ast.Subscript):
            return _method(self._slot(node), "entered", node)
        if not isinstance(node, ast.Name):
            return self.visit(node)
        return ast.IfExp(
            _hook("is_direct", node, _read(node.id, node)),
            _read(node.id, node),
            _hook("variable", node, _reader(node.id, node)),
            **_location(node),
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        target, change = node.target, (self.visit(node.value), _POSITIONS[type(node.op)])
        if isinstance(target, ast.Name):
            value = _hook("updated", node, self._target(target), *change)
            return ast.Assign([target], value, **_location(node))
        slot = _method(self._slot(target), "loaded", target)
        return ast.Expr(_method(slot, "update", node, *change), **_location(node))

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> ast.AST:
        self._outer_names.update(node.names)
        return node

    visit_Nonlocal = visit_Global

    def visit_Assign(self, node: ast.Assign) -> list[ast.AST]:
        names = [
            x.id
            for target in (node.targets if self._outer_names else ())
            for x in ast.walk(target)
            if type(x) is ast.Name and type(x.ctx) is ast.Store and x.id in self._outer_names
        ]
        notes = [_hook("assigned", node, _reader(name, node)) for name in names]
        self.generic_visit(node)
        unpacks = len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple | ast.List)
        if unpacks and not isinstance(node.value, ast.Tuple):
            node.value = _hook("iterable", node.value, node.value)
        return [node, *(ast.Expr(x, **_location(node)) for x in notes)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is not None:
            node.target, node.value = self.visit(node.target), self.visit(node.value)
        return node

    def _loop(self, node: Any) -> Any:
        self.generic_visit(node)
        if not getattr(node, "is_async", False):
            node.iter = _hook("iterable", node.iter, node.iter)
        return node

    visit_For = visit_comprehension = _loop

    def _spread(self, node: ast.Starred | ast.YieldFrom) -> ast.AST:
        self.generic_visit(node)
        if type(getattr(node, "ctx", _LOAD)) is ast.Load:
            node.value = _hook("iterable", node.value, node.value)
        return node

    visit_Starred = visit_YieldFrom = _spread


def rewrite(definition: ast.AST, class_name: str) -> None:
    _Rewriter(class_name).rewrite_body(definition)
