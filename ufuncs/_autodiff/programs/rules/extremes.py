"""Maxima and minima. Elements that tie share the gradient equally."""

import math
import warnings
from functools import partial
from typing import Any

import numpy as np

from ...._registry import UFUNCS
from ..operations import Operation, as_array, value_of
from . import Rules
from .axes import Axes, axes_of, kept_shape
from .values import cast

_where, _equal = UFUNCS["where"], UFUNCS["equal"]

# By ufunc, the value that never wins.
NEUTRAL = {"maximum": -math.inf, "minimum": math.inf, "fmax": math.nan, "fmin": math.nan}


def has_nan(x: Any) -> bool:
    return bool(np.count_nonzero(x != x) if x.ndim else x != x)


def shared(g: Any, found: Any, a: Any, axes: Axes, skips_nan: bool) -> Any:
    """`g` at the elements of `a` that were found along these axes, which `g` and `found` keep."""
    hits = _equal(a, found)
    if has_nan(found) or np.count_nonzero(hits) != found.size:
        if not skips_nan:
            hits = hits | (np.isnan(a) & np.isnan(found))
        g = g / np.maximum(np.count_nonzero(hits, axes, keepdims=True), 1)
    return _where(hits, g, 0)


def keeping_nan_visible(result: Any) -> Any:
    """With the slope NaN where it is NaN, in a step that the tape can leave out if it is unused."""
    value = value_of(result)
    if not has_nan(value):
        return result
    return result * np.where(np.isnan(value), np.nan, 1).astype(value.dtype)


def _backward(g: Any, y: Any, a: Any, name: str, axis: Any, **_: Any) -> Any:
    a, y = value_of(a), value_of(y)
    axes = axes_of(axis, a.ndim)
    if y.ndim not in (0, a.ndim):
        shape = kept_shape(a.shape, axes)
        g, y = g.reshape(shape), y.reshape(shape)
    return shared(g, y, a, axes, name[0] == "f")


_reduced = Operation(
    lambda a, name, **options: UFUNCS[name].reduce(a, **options), _backward, selects=True
)


def _extreme(
    name: str,
    /,
    a: Any,
    axis: Any = None,
    out: None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    a = as_array(a)
    if initial is not None:
        if a.dtype.kind not in "fc":
            rest = {"keepdims": keepdims, "initial": value_of(initial), "where": where}
            return UFUNCS[name].reduce(a, axis, **rest)
        a = a if where is True else np.where(where, a, NEUTRAL[name])
        result = _reduced(a, name=name, axis=axis, keepdims=keepdims, initial=NEUTRAL[name])
        return UFUNCS[name](result, cast(as_array(initial), a.dtype))
    if where is not True:
        raise ValueError(f"{name} has no identity, so with `where` it needs `initial`")
    result = _reduced(a, name=name, axis=axis, keepdims=keepdims)
    return result if name[0] == "f" else keeping_nan_visible(result)


def _nan_extreme(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    result = _extreme(name, *arguments, **keywords)
    if has_nan(value_of(result)):
        warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=2)
    return result


def reduce(name: str, /, array: Any, axis: Any = 0, dtype: Any = None, **keywords: Any) -> Any:
    return _extreme(name, cast(as_array(array), dtype), axis, **keywords)


def _ptp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _extreme("maximum", a, axis, None, keepdims) - _extreme(
        "minimum", a, axis, None, keepdims
    )


RULES: Rules = {
    **dict.fromkeys((np.max, np.amax), partial(_extreme, "maximum")),
    **dict.fromkeys((np.min, np.amin), partial(_extreme, "minimum")),
    np.nanmax: partial(_nan_extreme, "fmax"),
    np.nanmin: partial(_nan_extreme, "fmin"),
    np.ptp: _ptp,
}
