"""Makes twins, and keeps their code for as long as the original code lives."""

import ast
import weakref
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from .constants import linked, original_of
from .definitions import class_around, codes_in, compiled, definition_of
from .source import Function

Transformation = Callable[[Function, str], None]
"""Changes the body of a definition in place, but not its free variables. It is also given the name
of the class around it, or "", for mangling."""

# Hooks are reached through a constant, so that the twin has no name that the original lacks.
_HOOKS = "<the hooks of a twin>"


def hook(name: str, **location: int) -> ast.expr:
    """The expression for that attribute of the twins' hooks."""
    return ast.Attribute(ast.Constant(_HOOKS, **location), name, ast.Load(), **location)  # type: ignore[arg-type]


def with_code(function: FunctionType, code: CodeType) -> FunctionType:
    twin = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__kwdefaults__, twin.__qualname__ = function.__kwdefaults__, function.__qualname__
    return twin


class Twins:
    """The twins under one transformation.

    A twin shares its function's globals, cells, defaults, names and line numbers.
    """

    def __init__(self, transformation: Transformation, hooks: object) -> None:
        self._transformation, self._hooks = transformation, hooks
        self._watchers: dict[int, weakref.ref[CodeType]] = {}
        self.codes: dict[int, CodeType | None] = {}
        """What `code_of` has found, by the `id` of the original code."""

    def of(self, function: FunctionType) -> FunctionType:
        """The function itself, if its source is not to be had or it was defined by a twin."""
        code = self.code_of(function)
        if code is None:
            return function
        return with_code(function, code)

    def code_of(self, function: FunctionType) -> CodeType | None:
        code = function.__code__
        if id(code) not in self.codes:
            self._keep(code, self._rewritten(original_of(code), function.__globals__))
        return self.codes[id(code)]

    def _keep(self, code: CodeType, twin: CodeType | None) -> None:
        key, codes, watchers = id(code), self.codes, self._watchers

        def forget(_: object) -> None:
            codes.pop(key, None)
            watchers.pop(key, None)

        watchers[key], codes[key] = weakref.ref(code, forget), twin

    def _rewritten(self, code: CodeType, namespace: dict[str, Any]) -> CodeType | None:
        try:
            node = definition_of(code, namespace)
            if node is None:
                return None
            self._transformation(node, class_around(code))
            twin: CodeType = linked(compiled(node, code), {_HOOKS: self._hooks})
        except RecursionError:  # an expression of many hundreds of terms
            return None
        assert twin.co_freevars == code.co_freevars
        twin = twin.replace(co_qualname=code.co_qualname)
        for part in codes_in(twin):
            if any(x is self._hooks for x in part.co_consts):
                self._keep(part, None)
        return twin
