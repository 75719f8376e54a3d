"""`where`, `clip` and `round`."""

from functools import cache
from typing import Any

import numpy as np

from ..._fusion import fuse
from ..._registry import UFUNCS
from .guards import DECLINED, REAL, WIDE_FLOATS, is_array, is_scalar, raising, typed

_where, _clamp, _rint = (UFUNCS[name] for name in ("where", "clamp", "rint"))

_MOST_DECIMALS = 22  # up to which a power of ten is exact in float64


def where(condition: Any, x: Any, y: Any, /) -> Any:
    if not is_array(condition, REAL):
        return DECLINED
    for a in (x, y):
        if not (is_array(a) or is_scalar(a)):
            return DECLINED
    dtype = np.result_type(x, y)
    result = _where(condition, typed(x, dtype), typed(y, dtype))
    return result if result.ndim else DECLINED


@cache
def _keeping_ties() -> Any:
    """For a bound of zero. None if this NumPy does not keep the sign of a zero that meets it."""
    zeros = np.array([0.0, -0.0] * 9)
    if any(zeros.clip(*bounds).tobytes() != zeros.tobytes() for bounds in [(0.0, 1), (-1, -0.0)]):
        return None
    return fuse(lambda x, lo, hi: _where(x > hi, hi, _where(x < lo, lo, x)))


def clip(a: Any, /, min: Any = None, max: Any = None, out: Any = None) -> Any:
    """With one bound, NumPy's own calls a ufunc that has been taken over."""
    if not (is_array(a, REAL) and is_scalar(min) and is_scalar(max)):
        return DECLINED
    if np.result_type(a, min, max) != a.dtype or a.dtype.char in "?e":
        return DECLINED
    if out is not None and not (is_array(out) and out.dtype == a.dtype and out.shape == a.shape):
        return DECLINED
    lo, hi = typed(min, a.dtype), typed(max, a.dtype)
    if not lo <= hi:
        return DECLINED
    ufunc = _keeping_ties() if a.dtype.kind == "f" and 0 in (lo, hi) else _clamp
    return ufunc(a, lo, hi, out=out) if ufunc else DECLINED


@cache
def _rounding(is_to_tens: bool) -> Any:
    if is_to_tens:
        return fuse(lambda x, scale: _rint(x / scale) * scale)
    return fuse(lambda x, scale: _rint(x * scale) / scale)


def round(a: Any, decimals: Any = 0, out: None = None) -> Any:
    """NumPy's three steps in one pass."""
    if not (is_array(a, WIDE_FLOATS) and a.flags.c_contiguous and out is None):
        return DECLINED
    if type(decimals) is not int or not 0 < abs(decimals) <= _MOST_DECIMALS:
        return DECLINED
    with raising():
        return _rounding(decimals < 0)(a, 10.0 ** abs(decimals))
