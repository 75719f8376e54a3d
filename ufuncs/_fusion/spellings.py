"""Reads the calls of NumPy's functions as the steps of a formula.

Each reader has the parameters of its function, so that Python's own message names a wrong one.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._functions import calls
from .._functions.clipping import NOT_GIVEN, clip_bounds
from .._operators.dtypes import CODES


class Spelt(NamedTuple):
    name: str
    operands: Sequence[Any]
    detail: Any = None
    out: Any = None


def _optional(name: str, required: Sequence[Any], *optional: Any) -> Spelt:
    given = [x for x in optional if x is not None]
    return Spelt(name, [*required, *given], tuple(x is not None for x in optional))


def clip(
    a: Any,
    a_min: Any = NOT_GIVEN,
    a_max: Any = NOT_GIVEN,
    out: Any = None,
    *,
    min: Any = NOT_GIVEN,
    max: Any = NOT_GIVEN,
) -> Spelt:
    return _optional("clip", [a], *clip_bounds(a_min, a_max, min, max))._replace(out=out)


def round(a: Any, decimals: int = 0, out: Any = None) -> Spelt:
    return Spelt("round", [a], operator.index(decimals), out)


def where(*arguments: Any) -> Spelt:
    return Spelt("choice", calls.where(*arguments)[1])


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Spelt:
    return Spelt(
        "select", [default, *(x for pair in zip(condlist, choicelist, strict=True) for x in pair)]
    )


def _width(dtype: Any) -> str:
    if np.dtype(dtype).char not in CODES:
        raise TypeError("only real or complex numbers of up to 64 bits a part can be used")
    return CODES[np.dtype(dtype).char]


def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Spelt:
    return Spelt("full_like", [a, fill_value], None if dtype is None else _width(dtype))


def zeros_like(a: Any, dtype: Any = None) -> Spelt:
    return full_like(a, 0, dtype)


def ones_like(a: Any, dtype: Any = None) -> Spelt:
    return full_like(a, 1, dtype)


def nan_to_num(
    x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Spelt:
    return _optional("nan_to_num", [x, nan], posinf, neginf)._replace(out=None if copy else x)


def polyval(p: Any, x: Any) -> Spelt:
    return Spelt("polyval", [x, *(p if type(p) in (list, tuple) else np.asarray(p))])


def astype(x: Any, dtype: Any, /) -> Spelt:
    return Spelt("astype", [x], _width(dtype))


SPELLINGS: dict[Callable[..., Any], Callable[..., Spelt]] = {
    np.astype: astype,
    np.clip: clip,
    **dict.fromkeys((np.round, np.around), round),
    np.where: where,
    np.select: select,
    np.full_like: full_like,
    np.zeros_like: zeros_like,
    np.ones_like: ones_like,
    np.nan_to_num: nan_to_num,
    np.polyval: polyval,
    np.sinc: lambda x: Spelt("sinc", [x]),
    np.copy: lambda a: Spelt("full_like", [a, a]),
    np.real: lambda val: Spelt("real", [val]),
    np.imag: lambda val: Spelt("imag", [val]),
    np.angle: lambda z, deg=False: Spelt("angle", [z], bool(deg)),
}
