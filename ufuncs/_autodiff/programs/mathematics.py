"""Stands in for `math` and `cmath`. Python computes each value, so its bits and errors stay."""

import cmath
import math
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import numpy as np

from ..._following import MathCall, Substitute, holds_traced
from ..._registry import UFUNCS
from ..._tracing import recast
from .conversions import as_complex, as_float
from .elementwise import elementwise_rule
from .foreign import call_on_values
from .operations import Tracer, is_traced, refuse, value_of, values_in

Function = Callable[..., Any]

_SAME_NAMES = (
    *("exp", "exp2", "expm1", "log1p", "log2", "log10", "sqrt", "cbrt", "erf", "erfc"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "gamma", "log"),
)
_OF_ONE = {
    **{name: name for name in _SAME_NAMES},
    **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "lgamma": "gammaln",
}
_CONSTANT = ("isnan", "isinf", "isfinite", "isclose", "ulp")


def _ufunc(name: str) -> Any:
    if name not in UFUNCS:
        raise refuse(f"{name} has no derivative rule")
    return UFUNCS[name]


def _step(name: str, *operands: Any) -> Any:
    """A ufunc's value, whose warnings are not the user's."""
    with np.errstate(all="ignore"):
        return _ufunc(name)(*operands)


def _like(function: Function, formula: Function, convert: Function, /, *arguments: Any) -> Any:
    """The function's value, with the derivatives of the formula."""
    if not is_traced(*arguments) and not holds_traced(*arguments):
        return function(*arguments)
    operands = [[convert(y) for y in x] if type(x) is list else convert(x) for x in arguments]
    value = function(*values_in(operands))
    traced = formula(*operands)
    return recast(traced, value) if type(traced) is Tracer else value


def _of_sequences(function: Function, formula: Function, /, *iterables: Iterable[Any]) -> Any:
    return _like(function, formula, as_float, *map(list, iterables))


def _logarithm(x: Any, *base: Any) -> Any:
    return _step("log", x) / _step("log", *base) if base else _step("log", x)


def _length(*coordinates: Any) -> Any:
    return reduce(partial(_step, "hypot"), coordinates, 0.0)


def _split(function: Function, x: Any) -> Any:
    """`math.modf` or `math.frexp`, whose second result is a constant."""
    x = as_float(x)
    part, rest = function(value_of(x))
    if not is_traced(x):
        return part, rest
    return recast(x if function is math.modf else _scaled(x, -rest), part), rest


def _ldexp(x: Any, exponent: int) -> Any:
    return _like(lambda y: math.ldexp(y, exponent), lambda y: _scaled(y, exponent), as_float, x)


def _scaled(x: Any, exponent: int) -> Any:
    half = exponent // 2  # the whole power may be out of range
    return x * math.ldexp(1, half) * math.ldexp(1, exponent - half)


def _remainder(x: Any, y: Any) -> Any:
    a, b = value_of(x), value_of(y)
    return x - y * float(np.rint((a - math.remainder(a, b)) / b))


def _of_one(function: Function, name: str) -> Function:
    formula = _logarithm if name == "log" else partial(_step, name)
    general = partial(_like, function, formula, as_float)
    rule = elementwise_rule(UFUNCS[name]) if name in UFUNCS else None
    return MathCall(function, rule.result, general) if rule else general


_FORMULAS: dict[str, Function] = {
    "fabs": abs,
    "degrees": lambda x: x * math.degrees(1),
    "radians": lambda x: x * math.radians(1),
    "pow": partial(_step, "power"),
    "atan2": partial(_step, "arctan2"),
    "copysign": partial(_step, "copysign"),
    "fmod": partial(_step, "fmod"),
    "hypot": _length,
    "remainder": _remainder,
    "fma": lambda x, y, z: x * y + z,
}
_OF_SEQUENCES: dict[str, Function] = {
    "fsum": sum,
    "dist": lambda p, q: _length(*[a - b for a, b in zip(p, q, strict=True)]),
}
_OF_COMPLEX: dict[str, Function] = {
    **{name: partial(_step, own) for name, own in _OF_ONE.items()},
    "log": _logarithm,
    "phase": lambda z: _step("arctan2", z.imag, z.real),
}


def _polar(z: Any) -> Any:
    return abs(as_complex(z)), _like(cmath.phase, _OF_COMPLEX["phase"], as_complex, z)


def _rect(r: Any, phi: Any) -> Any:
    return _like(cmath.rect, lambda r, phi: r * _step("exp", 1j * phi), as_float, r, phi)


def substitute_for(function: Function) -> Function:
    """For a function of `math` or `cmath`. Those left as they are use the tracer's operators."""
    name = function.__name__
    if name in _CONSTANT:
        return Substitute(function, partial(call_on_values, function))
    if function.__module__ == "cmath":
        if name in _OF_COMPLEX:
            return partial(_like, function, _OF_COMPLEX[name], as_complex)
        return _polar if name == "polar" else _rect if name == "rect" else function
    if name in _OF_ONE:
        return _of_one(function, _OF_ONE[name])
    if name in _FORMULAS:
        return Substitute(function, partial(_like, function, _FORMULAS[name], as_float))
    if name in _OF_SEQUENCES:
        return partial(_of_sequences, function, _OF_SEQUENCES[name])
    if name in ("modf", "frexp"):
        return partial(_split, function)
    return _ldexp if name == "ldexp" else function
