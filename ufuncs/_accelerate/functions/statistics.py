"""Variances, the reductions that skip NaN, and the positions of extremes, with no temporary."""

import math
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._fusion import fuse
from ..._kernels import find_extremes
from ..._registry import UFUNCS
from .guards import DECLINED, WIDE_FLOATS, is_array, raising

_add, _where, _isnan = (UFUNCS[name] for name in ("add", "where", "isnan"))

_FORMULAS = {
    "deviation": lambda x, mean: (x - mean) * (x - mean),
    "known": lambda x: _where(_isnan(x), 0, x),
    "known and how many": lambda x: (_where(_isnan(x), 0, x), _where(_isnan(x), 0.0, 1.0)),
    "known deviation": lambda x, mean: _where(_isnan(x), 0, (x - mean) * (x - mean)),
}

_SHORT_ROW = 32  # NumPy's own search along a longer contiguous row is as quick
_IN_CACHE = 500_000  # elements


@cache
def _fused(name: str) -> Any:
    return fuse(_FORMULAS[name])  # type: ignore[arg-type]


def _is_simple(a: Any, axis: Any, dtype: Any, out: Any, keepdims: Any) -> bool:
    """Whether NumPy's result would be a new array in C's order, in the dtype of `a`."""
    if not is_array(a, WIDE_FLOATS) or dtype is not None or out is not None:
        return False
    axes = () if axis is None else axis if type(axis) is tuple else (axis,)
    if type(keepdims) is not bool or any(type(k) is not int for k in axes):
        return False
    reduced = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)
    steps = [step for k, step in enumerate(a.strides) if k not in reduced]
    return len(steps) < 2 or (steps == sorted(steps, reverse=True) and steps[-1] > 0)


def _mean(total: Any, count: Any) -> Any:
    return (total / count).astype(total.dtype, copy=False)


def _variance(
    skips_nan: bool,
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: None = None,
    ddof: Any = 0,
    keepdims: Any = False,
) -> Any:
    if not _is_simple(a, axis, dtype, out, keepdims) or type(ddof) not in (int, float):
        return DECLINED
    if a.ndim > 1 and a.shape[-1] < _SHORT_ROW and a.size < _IN_CACHE and not skips_nan:
        return DECLINED  # NumPy's steps, on our ufuncs, are as quick
    with raising():
        if skips_nan:
            total, count = _fused("known and how many").sum(a, axis=axis, keepdims=True)
        else:
            total = _add.reduce(a, axis, keepdims=True)
            count = np.float64(a.size // total.size)
        if not np.all(count > max(ddof, 0)):
            return DECLINED
        deviation = _fused("known deviation" if skips_nan else "deviation")
        squares = deviation.sum(a, _mean(total, count), axis=axis, keepdims=keepdims)
        return _mean(squares, (count.reshape(squares.shape) if skips_nan else count) - ddof)


def _deviation(skips_nan: bool, /, *arguments: Any, **keywords: Any) -> Any:
    variance = _variance(skips_nan, *arguments, **keywords)
    return DECLINED if variance is DECLINED else np.sqrt(variance)


var, nanvar = partial(_variance, False), partial(_variance, True)
std, nanstd = partial(_deviation, False), partial(_deviation, True)


def nansum(
    a: Any, axis: Any = None, dtype: Any = None, out: None = None, keepdims: Any = False
) -> Any:
    if not _is_simple(a, axis, dtype, out, keepdims):
        return DECLINED
    with raising():
        return _fused("known").sum(a, axis=axis, keepdims=keepdims)


def nanmean(
    a: Any, axis: Any = None, dtype: Any = None, out: None = None, keepdims: Any = False
) -> Any:
    if not _is_simple(a, axis, dtype, out, keepdims):
        return DECLINED
    with raising():
        total, count = _fused("known and how many").sum(a, axis=axis, keepdims=keepdims)
        return _mean(total, count) if np.all(count) else DECLINED


def _position(
    greatest: bool, a: Any, /, axis: Any = None, out: None = None, *, keepdims: Any = False
) -> Any:
    if not is_array(a, WIDE_FLOATS) or a.ndim < 2 or out is not None:
        return DECLINED
    if type(axis) is not int or type(keepdims) is not bool:
        return DECLINED
    axis = normalize_axis_index(axis, a.ndim)
    before, length, after = a.shape[:axis], a.shape[axis], a.shape[axis + 1 :]
    columns = math.prod(after)
    if not a.flags.c_contiguous or (columns == 1 and length > _SHORT_ROW):
        return DECLINED
    positions = np.empty((*before, *(1,) * keepdims, *after), np.intp)
    is_done = find_extremes(a.reshape(-1, length, columns), positions, greatest)
    return positions if is_done else DECLINED


argmax, argmin = partial(_position, True), partial(_position, False)
