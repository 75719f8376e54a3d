"""The transformation: each expression that may be fused is first offered to its site.

    a * b + c          (site.run(a, b, c) or (a * b + c,))[0] if site.on else a * b + c
    t[i] = a * b       if not (site.on and site.run(a, b, t, i)): t[i] = a * b

It changes no node, so that the expression as written can stand in several places.
"""

import ast
from copy import copy
from typing import Any

from .expressions import Description, count_operations, is_pure, reduction_of
from .sites import Loop, Site

_LOAD = ast.Load()
_NOT_COPIED = (ast.Global, ast.Nonlocal, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_KEPT_FIELDS = frozenset({"annotation", "returns", "pattern", "type_params"})
# A decorator with one of these in its name may read the function's bytecode.
_COMPILERS = ("jit", "vectorize", "kernel", "cfunc", "stencil", "compile", "script", "overload")


def _at(node: Any, kind: type[ast.AST], *fields: Any) -> Any:
    """A new node where that one begins."""
    line, column = node.lineno, node.col_offset
    place = {"lineno": line, "col_offset": column, "end_lineno": line, "end_col_offset": column}
    return kind(*fields, **place)


def _changed(node: Any, **fields: Any) -> Any:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _replaced(node: Any, replacements: dict[ast.AST, ast.expr]) -> Any:
    if type(node) is list:
        return [_replaced(x, replacements) for x in node]
    if node in replacements:
        return replacements[node]
    if not isinstance(node, ast.expr):
        return node
    return _changed(node, **{name: _replaced(x, replacements) for name, x in ast.iter_fields(node)})


class Rewriter:
    """An `is_eager` site compiles at once, and another when that has come to pay."""

    def __init__(self, is_eager: bool) -> None:
        self._is_eager = is_eager
        self.constants: dict[str, object] = {}
        """The objects for which some strings in the code stand."""
        self.sites: list[Site] = []

    def _reference(self, constant: object) -> str:
        name = f"<site {len(self.constants)} of {id(self):x}>"
        self.constants[name] = constant
        return name

    def visit(self, node: Any) -> Any:
        if type(node) is list:
            visited = list(map(self.visit, node))
            return node if all(a is b for a, b in zip(visited, node, strict=True)) else visited
        if not isinstance(node, ast.AST) or type(node) in (ast.Name, ast.Constant):
            return node
        if special := getattr(self, f"_visit_{type(node).__name__}", None):
            found = special(node)
            if found is not None:
                return found
        fields = {
            name: visited
            for name, x in ast.iter_fields(node)
            if name not in _KEPT_FIELDS and (visited := self.visit(x)) is not x
        }
        return _changed(node, **fields) if fields else node

    def _visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        names = [ast.unparse(x).partition("(")[0].lower() for x in node.decorator_list]
        return node if any(word in name for name in names for word in _COMPILERS) else None

    def _visit_TypeAlias(self, node: ast.AST) -> ast.AST:
        return node

    def _guarded(
        self, node: Any, found: Description, reduction: Any = None, target: Any = None
    ) -> tuple[Any, Any, Any]:
        """Whether the site is on, the attempt, and what runs if that is given up. If the code has
        sites of its own to run, there is no asking whether it is on."""
        description = (
            found.steps(),
            len(found.held),
            *found.final(found.value),
            reduction and found.final(*reduction),
            target and found.final(*target),
        )
        site = Site(node.lineno, *description, self._is_eager)
        self.sites.append(site)
        name = self._reference(site)
        held = [self.visit(x) for x in found.held]
        attempt = _call(node, name, "run", *held, *found.names)
        values = {x: _call(x, name, "next_value") for x in found.held}
        otherwise = _replaced(node, values) if values else node
        if held != found.held:
            return None, attempt, otherwise
        return _attribute(node, name, "on"), attempt, otherwise

    def _visit_expression(self, node: Any) -> ast.AST | None:
        parts = reduction_of(node)
        function, value = parts[:2] if parts else (None, node)
        if count_operations(value) + bool(parts) < 2:
            return None
        found = Description(value, function if isinstance(function, ast.expr) else None)
        if found.operations + bool(parts) < 2 or not found.is_numeric:
            return None
        reduction = None
        if parts:
            first = found.constant(function) if isinstance(function, str) else found.add(function)
            reduction = (first, found.add(parts[2]), found.add(parts[3]))
        if not found.is_of_bounded_size:
            return None
        is_on, attempt, otherwise = self._guarded(node, found, reduction)
        either = _at(
            node, ast.BoolOp, ast.Or(), [attempt, _at(node, ast.Tuple, [otherwise], _LOAD)]
        )
        result = _at(node, ast.Subscript, either, _at(node, ast.Constant, 0), _LOAD)
        return result if is_on is None else _at(node, ast.IfExp, is_on, result, node)

    _visit_BinOp = _visit_UnaryOp = _visit_Compare = _visit_Call = _visit_expression

    def _visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        target = node.targets[0]
        if len(node.targets) > 1 or type(target) is not ast.Subscript or not is_pure(target):
            return None
        # Only a slice that is written out is sure to be one.
        has_slice = any(
            type(x) is ast.Slice or getattr(x, "value", None) is ...
            for x in getattr(target.slice, "elts", [target.slice])
        )
        if not has_slice or not is_pure(node.value) or not count_operations(node.value):
            return None
        found = Description(node.value)
        slots = (found.add(target.value), found.add(target.slice))
        if not found.is_numeric or not found.is_of_bounded_size:
            return None
        is_on, attempt, _ = self._guarded(node, found, target=slots)
        is_done = _at(node, ast.BoolOp, ast.And(), [is_on, attempt])
        return _at(node, ast.If, _at(node, ast.UnaryOp, ast.Not(), is_done), [node], [])  # type: ignore[no-any-return]

    def _visit_loop(self, node: Any) -> ast.AST | None:
        """With a copy that has no sites, which takes over if those meet no arrays."""
        is_for = type(node) is ast.For
        if node.orelse or any(isinstance(x, _NOT_COPIED) for x in ast.walk(node)):
            return None
        items = self.visit(node.iter) if is_for else None
        first = len(self.sites)
        test, body = None if is_for else self.visit(node.test), self.visit(node.body)
        plain = _changed(node, iter=items) if is_for else node
        if len(self.sites) == first:
            return plain  # type: ignore[no-any-return]
        name = self._reference(Loop(self.sites[first:]))
        if is_for:
            rest = _changed(node, iter=_call(node.iter, name, "next_value"))
            fused = _changed(node, iter=_call(node.iter, name, "head", items), body=body)
        else:
            ends = _at(node, ast.UnaryOp, ast.Not(), test)
            body = [_at(node, ast.If, ends, [_at(node, ast.Break)], []), *body]
            rest, fused = node, _changed(node, test=_call(node, name, "goes_on"), body=body)
        fused.orelse = [rest]
        return _at(node, ast.If, _attribute(node, name, "on"), [fused], [plain])  # type: ignore[no-any-return]

    _visit_For = _visit_While = _visit_loop


def _attribute(node: Any, owner: str, name: str) -> Any:
    return _at(node, ast.Attribute, _at(node, ast.Constant, owner), name, _LOAD)


def _call(node: Any, owner: str, name: str, *arguments: ast.expr) -> Any:
    return _at(node, ast.Call, _attribute(node, owner, name), list(arguments), [])
