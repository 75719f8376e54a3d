"""Elementwise functions that are no ufuncs, and the ufuncs that have no gradient kernels."""

import math
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from .... import _functions
from ...._functions import calls
from ...._functions.clipping import NOT_GIVEN
from ...._registry import UFUNCS
from ..operations import Operation, Tracer, as_array, as_operand, is_traced, refuse, value_of
from . import Rules
from .values import cast, conjugate, plain, with_value


def _clip(
    a: Any,
    a_min: Any = NOT_GIVEN,
    a_max: Any = NOT_GIVEN,
    *,
    min: Any = NOT_GIVEN,
    max: Any = NOT_GIVEN,
    **keywords: Any,
) -> Any:
    name, (x, low, high), _ = calls.clip(a, a_min, a_max, min=min, max=max)
    x = x if type(x) is Tracer and hasattr(x, "dtype") else as_array(x)
    if x.dtype.kind == "c":
        raise refuse("clip of complex values has no rule", "clip their two parts")
    if type(low) is list or type(high) is list:
        low, high = as_operand(low), as_operand(high)
    return UFUNCS[name](x, low, high, **keywords)


def _round(function: Callable[..., Any], /, a: Any, decimals: int = 0) -> Any:
    if np.iscomplexobj(plain(a)):
        return with_value(None, function(plain(a), decimals))
    name, operands, _ = calls.round(as_operand(a), decimals)
    return UFUNCS[name](*operands)


def _nan_to_num(
    x: Any, copy: Any = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    x = as_array(x)
    if x.dtype.kind not in "fc":
        return np.nan_to_num(x, copy)
    if not copy and type(x) is not Tracer:
        raise refuse("nan_to_num would write a traced value into a plain array", "let it copy")
    if x.dtype.kind == "c":
        result = _nan_to_num(x.real, True, nan, posinf, neginf)
        result = result + 1j * _nan_to_num(x.imag, True, nan, posinf, neginf)
    else:
        value, most = value_of(x), np.finfo(x.dtype).max
        high, low = most if posinf is None else posinf, -most if neginf is None else neginf
        kinds = (np.isnan(value), nan), (value == math.inf, high), (value == -math.inf, low)
        result = x
        for is_kind, number in kinds:
            if is_kind.any():
                result = np.where(is_kind, cast(as_array(number), x.dtype), result)
    if not x.ndim:
        return result[()]
    if copy:
        return x.copy("K") if result is x else result
    x[...] = result
    return x


def _angle(z: Any, deg: bool = False) -> Any:
    z = as_array(z)
    angle = np.arctan2(z.imag, z.real)
    return angle * (180 / math.pi) if deg else angle


def _bessel_ratio(x: Any, order: int) -> Any:
    """I_n(x) / x**n, from its series, whose terms are all positive."""
    if not order:
        return np.i0(x)
    quarter = np.square(x, dtype=float) / 4
    term = total = np.full_like(quarter, 0.5**order / math.factorial(order))
    for k in count(1):
        term = term * (quarter / (k * (k + order)))
        total = total + term
        if not np.any(term > 2.0**-54 * total):
            return total


# The slope of each is x times the next, which has no singularity at 0.
_bessel: Operation = Operation(
    _bessel_ratio, lambda g, _y, x, order: g * x * _bessel(x, order=order + 1), elementwise=True
)

_scaled: Operation = Operation(np.ldexp, lambda g, _y, _x, n: _scaled(g, n), None)


def _frexp(x: Any) -> Any:
    exponent = np.frexp(plain(x))[1]
    return _scaled(x, -exponent), exponent


def _modf(x: Any) -> Any:
    fraction, whole = np.modf(plain(x))
    return with_value(as_array(x), fraction), with_value(None, whole)


def _nextafter(x1: Any, x2: Any) -> Any:
    result = np.nextafter(value_of(as_operand(x1)), value_of(as_operand(x2)))
    return with_value(x1 if is_traced(x1) else None, result)


RULES: Rules = {
    **dict.fromkeys((np.clip, _functions.clip), _clip),
    np.ndarray.clip: lambda a, min=None, max=None, **keywords: _clip(a, min, max, **keywords),
    **{f: partial(_round, f) for f in (np.round, np.around, _functions.round)},
    **dict.fromkeys((np.ndarray.conj, np.ndarray.conjugate), conjugate),
    np.fix: lambda x: np.trunc(as_operand(x)),
    np.nan_to_num: _nan_to_num,
    np.sinc: lambda x: UFUNCS["sinc"](as_array(x)),
    np.angle: _angle,
    np.i0: lambda x: _bessel(x, order=0),
    np.ldexp: lambda x1, x2: _scaled(x1, x2),
    np.frexp: _frexp,
    np.modf: _modf,
    np.divmod: lambda x1, x2: (np.floor_divide(x1, x2), np.remainder(x1, x2)),
    np.nextafter: _nextafter,
    np.spacing: lambda x: with_value(None, np.spacing(plain(x))),
}
