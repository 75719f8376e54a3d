"""`logsumexp`, `softmax` and `log_softmax` of `scipy.special`, by this package's gufuncs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from scipy import special

from ...._registry import UFUNCS
from ..operations import Operation, as_array, refuse, value_of


def _real(x: Any) -> Any:
    x = as_array(x)
    if x.dtype.kind == "c":
        raise refuse("logsumexp and softmax have no rules for complex values", "write them out")
    return x


def _as_rows(x: Any, axis: Any) -> tuple[Any, tuple[int, ...], tuple[int, ...]]:
    """With the axes moved to the end; then the axes, and the shape in which they are one."""
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    kept = x.ndim - len(axes)
    ends = tuple(range(kept, x.ndim))
    x = x if axes == ends else np.moveaxis(x, axes, ends)
    return x, axes, (*x.shape[:kept], math.prod(x.shape[kept:]))


def _normalised(name: str) -> Callable[..., Any]:
    def rule(x: Any, axis: Any = None) -> Any:
        x = _real(x)
        moved, axes, shape = _as_rows(x, axis)
        if moved is x and shape == x.shape:
            return UFUNCS[name](x)
        result = UFUNCS[name](moved.reshape(shape)).reshape(moved.shape)
        return np.moveaxis(result, range(-len(axes), 0), axes)[()]

    return rule


def _weighted_gradients(g: Any, wanted: Any, y: Any, a: Any, b: Any, axis: Any) -> Any:
    if g[0] is None:
        return None, None
    logarithm, sign = y
    # A term of weight 0 may be far larger than the sum.
    overflows = (value_of(b) == 0) & ~np.isfinite(np.exp(value_of(a) - value_of(logarithm)))
    shares = g[0] * value_of(sign) * np.exp(np.where(overflows, 0, a - logarithm))
    return b * shares, np.where(overflows, np.inf, 1) * shares if wanted[1] else None


_weighted = Operation(
    lambda a, b, axis: tuple(special.logsumexp(a, axis, b, keepdims=True, return_sign=True)),
    together=_weighted_gradients,
)


def _logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    a = _real(a)
    if not a.size:
        return special.logsumexp(value_of(a), axis, None, keepdims, return_sign)
    if b is None and not return_sign:
        moved, axes, shape = _as_rows(a if a.ndim else a[None], axis)
        result = UFUNCS["logsumexp"](moved if shape == moved.shape else moved.reshape(shape))
        return np.expand_dims(result, axes) if keepdims else result
    b = 1 if b is None else b if type(b) in (int, float) else _real(b)
    result, sign = _weighted(a if a.ndim else a[None], b, axis=axis)
    sign = value_of(sign).copy()
    result = result if return_sign else np.where(sign < 0, np.nan, result)
    if not keepdims:
        result, sign = np.squeeze(result, axis)[()], np.squeeze(sign, axis)[()]
    return (result, sign) if return_sign else result


RULES: dict[object, Callable[..., Any]] = {
    special.logsumexp: _logsumexp,
    special.softmax: _normalised("softmax"),
    special.log_softmax: _normalised("log_softmax"),
}
