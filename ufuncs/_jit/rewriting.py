"""The transformation: each expression that may be fused is first offered to its site.

    a * b + c          (site.run(a, b, c) or (a * b + c,))[0] if site.on else a * b + c
    t[i] = a * b + c   t[i] = (site.run(a, b, c, t, i) or (a * b + c,))[0] if site.on else ...

It changes no node, so that the expression as written can stand in several places.
"""

import ast
from copy import copy
from typing import Any

from .expressions import Description, count_operations, is_steady, reduction_of
from .sites import Loop, Site

_LOAD = ast.Load()
_NOT_COPIED = (ast.Global, ast.Nonlocal, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_CLOSURES = (ast.Lambda, ast.GeneratorExp)
_KEPT_FIELDS = frozenset({"annotation", "returns", "pattern", "type_params"})
_CONDITIONS = frozenset({"test", "ifs", "guard"})
# A decorator with one of these in its name may read the function's bytecode.
_COMPILERS = ("jit", "vectorize", "kernel", "cfunc", "stencil", "compile", "script", "overload")


def _at(node: Any, kind: type[ast.AST], *fields: Any) -> Any:
    """A new node in that one's place, so that a traceback marks the same text."""
    return ast.copy_location(kind(*fields), node)


def _changed(node: Any, **fields: Any) -> Any:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _replaced(node: Any, replacements: dict[ast.expr, ast.expr]) -> Any:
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
        return self._visit_fields(node)

    def _visit_fields(self, node: Any) -> Any:
        fields = {}
        for name, x in ast.iter_fields(node):
            if name not in _KEPT_FIELDS:
                visited = self._visit_condition(x) if name in _CONDITIONS else self.visit(x)
                if visited is not x:
                    fields[name] = visited
        return _changed(node, **fields) if fields else node

    def _visit_condition(self, node: Any) -> Any:
        """It is not an array, though it may have a reduction in it."""
        if type(node) is list:
            return list(map(self._visit_condition, node))
        if type(node) is ast.BoolOp:
            return _changed(node, values=self._visit_condition(node.values))
        if type(node) is ast.UnaryOp:
            return _changed(node, operand=self._visit_condition(node.operand))
        if type(node) is ast.BinOp:
            left, right = self._visit_condition([node.left, node.right])
            return _changed(node, left=left, right=right)
        if type(node) is ast.Compare:
            left, *others = self._visit_condition([node.left, *node.comparators])
            return _changed(node, left=left, comparators=others)
        return self.visit(node)

    def _visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        names = [ast.unparse(x).partition("(")[0].lower() for x in node.decorator_list]
        return node if any(word in name for name in names for word in _COMPILERS) else None

    def _visit_TypeAlias(self, node: ast.AST) -> ast.AST:
        return node

    def _guarded(self, node: Any, found: Description, site: Site) -> ast.expr:
        self.sites.append(site)
        name, first = self._reference(site), len(self.sites)
        attempt = _call(node, name, "run", *map(self.visit, found.held), *found.names)
        site.inner = self.sites[first:]
        values = {x: _call(x, name, "next_value") for x in found.held}
        otherwise = _at(node, ast.Tuple, [_replaced(node, values) if values else node], _LOAD)
        either = _at(node, ast.BoolOp, ast.Or(), [attempt, otherwise])
        result = _at(node, ast.Subscript, either, _at(node, ast.Constant, 0), _LOAD)
        guarded: ast.expr = _at(node, ast.IfExp, _attribute(node, name, "on"), result, node)
        return guarded

    def _visit_expression(self, node: Any, target: ast.Subscript | None = None) -> ast.expr | None:
        parts = reduction_of(node)
        function, value = parts[:2] if parts else (None, node)
        target = None if parts else target
        fewest = 1 if parts or (target and _has_slice(target)) else 2
        if count_operations(value) < fewest:
            return None
        found = Description(value, function if isinstance(function, ast.expr) else None)
        if found.operations < fewest or not found.is_numeric:
            return None
        reduction = None
        if parts:
            first = found.constant(function) if isinstance(function, str) else found.add(function)
            reduction = (first, found.add(parts[2]), found.add(parts[3]))
        count = len(found)
        place = target and (found.add(target.value), found.add(target.slice))
        if not found.is_of_bounded_size:
            return None
        steps = found.steps()
        site = Site(
            range(node.lineno, node.end_lineno + 1),
            steps[:count],
            len(found.held),
            *found.final(found.value),
            reduction and found.final(*reduction),
            place and (steps[count:], *found.final(*place)),
            self._is_eager,
        )
        site.is_single_step = found.operations == 1 and not parts
        return self._guarded(node, found, site)

    _visit_BinOp = _visit_UnaryOp = _visit_Compare = _visit_Call = _visit_expression

    def _visit_Assign(self, node: ast.Assign) -> ast.Assign | None:
        target = node.targets[0]
        if len(node.targets) > 1 or type(target) is not ast.Subscript or not is_steady(target):
            return None
        value = self._visit_expression(node.value, target)
        return None if value is None else _changed(node, value=value)

    def _visit_loop(self, node: Any) -> ast.AST | None:
        """With a copy that has no sites, which takes over if those meet no arrays."""
        is_for = type(node) is ast.For
        if node.orelse or any(isinstance(x, _NOT_COPIED) for x in ast.walk(node)):
            return None
        items: Any = self.visit(node.iter) if is_for else None
        first = len(self.sites)
        test = None if is_for else self._visit_condition(node.test)
        body = self.visit(node.body)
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

    def _visit_ListComp(self, node: ast.ListComp) -> ast.expr | None:
        """As a loop. Its two parts have a variable each, which a closure could tell."""
        outer = node.generators[0]
        if outer.is_async or any(type(x) in _CLOSURES for x in ast.walk(node)):
            return None

        def over(whole: Any, items: ast.expr) -> Any:
            first, *others = whole.generators
            return _changed(whole, generators=[_changed(first, iter=items), *others])

        items, first = self.visit(outer.iter), len(self.sites)
        fused = self._visit_fields(over(node, _at(node, ast.Constant, None)))
        if len(self.sites) == first:
            return over(node, items)  # type: ignore[no-any-return]
        name = self._reference(Loop(self.sites[first:]))
        head = over(fused, _call(outer.iter, name, "head", items))
        rest = over(node, _call(outer.iter, name, "next_value"))
        both = _at(node, ast.BinOp, head, ast.Add(), rest)
        return _at(node, ast.IfExp, _attribute(node, name, "on"), both, over(node, items))  # type: ignore[no-any-return]


def _has_slice(target: ast.Subscript) -> bool:
    entries = getattr(target.slice, "elts", [target.slice])
    return any(type(x) is ast.Slice or getattr(x, "value", None) is ... for x in entries)


def _attribute(node: Any, owner: str, name: str) -> Any:
    attribute = _at(node, ast.Attribute, _at(node, ast.Constant, owner), name, _LOAD)
    # Python takes the line of an attribute from its end.
    attribute.end_lineno, attribute.end_col_offset = node.lineno, node.col_offset
    return attribute


def _call(node: Any, owner: str, name: str, *arguments: ast.expr) -> Any:
    return _at(node, ast.Call, _attribute(node, owner, name), list(arguments), [])
