"""Finds a function's definition, and compiles it apart from the rest of its module.

Source is believed only if it compiles to the very code that is running.
"""

import __future__

import ast
import inspect
import sys
from collections.abc import Iterator
from itertools import pairwise
from opcode import opmap
from types import CodeType
from typing import Any

from .source import Function, candidates, texts

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_PYTEST = "@pytest_ar"  # the name by which a rewritten assert reaches pytest's rewriter
_START: dict[str, Any] = {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0}
_GENERIC: dict[str, Any] = {"type_params": []} if "type_params" in ast.ClassDef._fields else {}


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """It, and those nested in it, each before its own."""
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from codes_in(constant)


def _scopes(code: CodeType) -> list[tuple[str, bool]]:
    """From the outside in, the name of each scope around it, and whether that is a class."""
    names = code.co_qualname.split(".")
    return [
        (name, after != "<locals>" and name.isidentifier())
        for name, after in pairwise(names)
        if name != "<locals>"
    ]


def class_around(code: CodeType) -> str:
    """The name with which its private names are mangled, if any."""
    return next((name for name, is_class in reversed(_scopes(code)) if is_class), "")


def _function(name: str, parameters: list[str], body: list[ast.stmt]) -> ast.stmt:
    arguments = ast.arguments(
        [], [ast.arg(x, **_START) for x in parameters], None, [], [], None, []
    )
    return ast.FunctionDef(name, arguments, body, [], **_GENERIC, **_START)


def _enclosed(node: Function, code: CodeType) -> ast.stmt:
    """Within empty scopes that give it its qualified name and its free variables."""
    statement: ast.stmt = ast.Expr(node, **_START) if isinstance(node, ast.Lambda) else node
    scopes = _scopes(code)
    free, is_nested = list(code.co_freevars), False
    for name, is_class in reversed(scopes):
        if is_class:
            statement = ast.ClassDef(name, [], [], [statement], [], **_GENERIC, **_START)
        else:
            statement, free, is_nested = _function(name, free, [statement]), [], True
    if code.co_flags & inspect.CO_NESTED and not is_nested:  # in a scope that its name omits
        outermost = ast.Global([scopes[0][0] if scopes else code.co_name], **_START)
        return _function("<scope>", free, [outermost, statement])
    return statement


def compiled(node: Function, code: CodeType, imported: frozenset[str] = frozenset()) -> CodeType:
    """The definition's code, as it would be in the place of that code."""
    body = [ast.Import([ast.alias(name, **_START)], **_START) for name in imported]
    module = ast.Module([*body, _enclosed(node, code)], [])
    flags = code.co_flags & _FUTURE_FLAGS
    found: CodeType = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    # A definition's code comes after that of its decorators and defaults.
    for name in _path(module.body[-1], node):
        inner = [x for x in found.co_consts if type(x) is CodeType]
        if inner[-1].co_name.startswith("<generic parameters"):
            inner = [x for x in inner[-1].co_consts if type(x) is CodeType]
        found = [x for x in inner if x.co_name == name][-1]
    return found


def _path(statement: Any, node: Function) -> Iterator[str]:
    while statement is not node and type(statement) is not ast.Expr:
        yield statement.name
        statement = statement.body[-1]
    yield getattr(node, "name", "<lambda>")


def _loads_method(operation: int, argument: int) -> bool:
    if sys.version_info < (3, 12):
        return operation == opmap["LOAD_METHOD"]
    return operation == opmap["LOAD_ATTR"] and bool(argument & 1)


def _imported(node: Function, code: CodeType) -> frozenset[str]:
    """The names that its module may have imported: `name.f()` is no method call for those."""
    methods = set()
    for part in codes_in(code):
        words = zip(part.co_code[::2], part.co_code[1::2], part.co_positions(), strict=False)
        for operation, argument, (_, line, _, column) in words:
            if _loads_method(operation, argument):
                methods.add((line, column))
    is_imported: dict[str, bool] = {}
    for f in [x.func for x in ast.walk(node) if type(x) is ast.Call]:
        if type(f) is ast.Attribute and type(f.value) is ast.Name:
            is_method = (f.end_lineno, f.end_col_offset) in methods
            is_imported[f.value.id] = is_imported.get(f.value.id, True) and not is_method
    return frozenset(filter(is_imported.get, is_imported))


def _rewrite_asserts(node: Function, lines: list[str], namespace: dict[str, Any]) -> None:
    """As pytest has done to the running code."""
    config = getattr(namespace.get("__loader__"), "config", None)
    module = ast.Module([node], [])  # type: ignore[list-item]
    source, file = "".join(lines).encode(), namespace.get("__file__")
    namespace[_PYTEST].rewrite_asserts(module, source, file, config)


def definition_of(code: CodeType, namespace: dict[str, Any]) -> Function | None:
    """A tree of its own for the caller, or None if no source compiles to this code."""
    has_asserts = _PYTEST in namespace and any(_PYTEST in x.co_names for x in codes_in(code))
    for lines in texts(code, namespace):
        for node in candidates(code, lines):
            if has_asserts and not isinstance(node, ast.Lambda):
                _rewrite_asserts(node, lines, namespace)
            try:
                if compiled(node, code, _imported(node, code)) == code:
                    return node
            except SyntaxError:  # edited source may name a `nonlocal` that is not there
                continue
    return None
