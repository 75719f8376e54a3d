"""Writes a formula out as text, for the libraries that compile source."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module, invalidate_caches
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..check import as_tuple
from ..row import Function
from ._cache import stored

UNARY = ("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tanh", "arcsin")
_OPERATORS = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "gt": ">", "le": "<="},
    **{"and": "&", "xor": "^", "rshift": ">>"},
}


class Source:
    """A formula's results as expressions in the arrays x0, x1 ... and the constants c0, c1 ...

    The constants have the arrays' dtype, since a literal would widen float32. `functions` has a
    template for each function of `xp`, and `name` may replace an expression with a variable.
    """

    def __init__(
        self,
        formula: Function,
        operands: Sequence[Any],
        functions: Mapping[str, str],
        name: Callable[[str], str] = str,
    ) -> None:
        self.arrays = {f"x{k}": x for k, x in enumerate(operands) if isinstance(x, np.ndarray)}
        self.dtype = self.arrays["x0"].dtype
        self.constants: dict[str, Any] = {}
        self._name = name
        xp = SimpleNamespace(**{f: partial(self.call, text) for f, text in functions.items()})
        terms = (
            _Term(self, f"x{k}") if f"x{k}" in self.arrays else x for k, x in enumerate(operands)
        )
        self.results: list[str] = [result.text for result in as_tuple(formula(xp, *terms))]

    def call(self, template: str, *operands: Any) -> "_Term":
        return _Term(self, self._name(template.format(*map(self._text, operands))))

    def _text(self, operand: Any) -> str:
        if isinstance(operand, _Term):
            return operand.text
        known = (name for name, value in self.constants.items() if value == operand)
        name = next(known, f"c{len(self.constants)}")
        self.constants[name] = self.dtype.type(operand)
        return name


def as_statements(
    formula: Function, operands: Sequence[Any], functions: Mapping[str, str], constant: str
) -> tuple[Source, list[str]]:
    """Assignments that compute each subexpression once. `constant` is the template of a number."""
    variables: dict[str, str] = {}
    source = Source(
        formula, operands, functions, lambda text: variables.setdefault(text, f"t{len(variables)}")
    )
    return source, [
        *(f"{name} = {constant.format(value.item())}" for name, value in source.constants.items()),
        *(f"{name} = {text}" for text, name in variables.items()),
    ]


def function_in(lines: Sequence[str], name: str) -> Function:
    """Defines it in a module with a file, without which a compiler's cache cannot know it."""
    path = stored("\n".join(lines), ".py")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    invalidate_caches()
    function: Function = getattr(import_module(path.stem), name)
    return function


class _Term:
    def __init__(self, source: Source, text: str) -> None:
        self.source, self.text = source, text

    def __pow__(self, exponent: int) -> "_Term":
        """The exponent stays a literal, which both compilers turn into multiplications."""
        return self.source.call(f"({{}} ** {exponent})", self)


def _method(template: str) -> Function:
    return lambda term, *others: term.source.call(template, term, *others)


for _method_name, _template in {
    "neg": "(-{})",
    "abs": "abs({})",
    **{name: f"({{0}} {symbol} {{1}})" for name, symbol in _OPERATORS.items()},
    **{f"r{name}": f"({{1}} {symbol} {{0}})" for name, symbol in _OPERATORS.items()},
}.items():
    setattr(_Term, f"__{_method_name}__", _method(_template))
