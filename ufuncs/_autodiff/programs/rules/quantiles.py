"""Medians and quantiles. Elements that tie share the gradient equally."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..operations import Operation, as_array, constant_result, is_traced, refuse, value_of
from . import Rules
from .axes import as_rows, axes_of, kept_shape
from .extremes import has_nan, keeping_nan_visible, shared
from .gathering import summed_into, take_along_axis, taken
from .sorting import order_of
from .values import cast, plain, with_value

# For up to so many ranks, a pass over the array for each is quicker than an indirect sort.
_FEW = 6
_WITHOUT_INTERPOLATION = ("inverted_cdf", "closest_observation", "lower", "higher", "nearest")


def _found_backward(g: Any, y: Any, rows: Any, **_: Any) -> Any:
    y, rows = value_of(y), value_of(rows)
    each = (
        shared(g[..., k, None], y[..., k, None], rows, (-1,), False) for k in range(y.shape[-1])
    )
    return sum(each, next(each))


_found = Operation(lambda _, values: values.pop(), _found_backward, selects=True)


def _sorted_with_ties_shared(rows: Any) -> Any:
    ordered = take_along_axis(rows, order_of(value_of(rows), -1))
    value = value_of(ordered)
    is_first = np.ones(value.shape, bool)
    is_first[..., 1:] = value[..., 1:] != value[..., :-1]
    if is_first.all():
        return ordered
    groups = np.cumsum(is_first).reshape(value.shape) - 1
    sizes = np.bincount(groups.ravel())
    means = summed_into(ordered, groups, shape=sizes.shape, axis=0) / sizes
    return with_value(taken(means, groups, axis=0), value.copy())


def _ranked(rows: Any, ranks: Any, skips_nan: bool) -> Any:
    """Each row's elements of these ranks, or NaN where NumPy gives that."""
    value = value_of(rows)
    if is_spoilt := has_nan(value):
        missing = np.isnan(value)
        is_void = (np.all if skips_nan else np.any)(missing, -1, keepdims=True)
        ranks = np.where(is_void, value.shape[-1] - 1, ranks)
        if skips_nan:
            rows = np.where(missing, np.nan, rows)
            if is_void.any():
                warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=2)
    if not 0 < ranks.shape[-1] <= _FEW:
        found = _picked(_sorted_with_ties_shared(rows), ranks)
    else:
        found = _found(rows, values=[_picked(np.sort(value), ranks)])
    return keeping_nan_visible(found) if is_spoilt else found


def _picked(rows: Any, ranks: Any) -> Any:
    return np.take(rows, ranks, -1) if ranks.ndim == 1 else np.take_along_axis(rows, ranks, -1)


def _counts(rows: Any, skips_nan: bool) -> Any:
    """How many elements count: one number for all rows, or one for each, and never 0."""
    value = value_of(rows)
    if not skips_nan or not has_nan(value):
        return value.shape[-1]
    return np.maximum(np.count_nonzero(value == value, -1, keepdims=True), 1)


def _median(
    function: Callable[..., Any],
    /,
    a: Any,
    axis: Any = None,
    *,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    a, skips_nan = as_array(a), function is np.nanmedian
    if not a.size:
        return function(value_of(a), axis, keepdims=keepdims)
    axes = axes_of(axis, a.ndim)
    rows = as_rows(a, axes)
    counts = _counts(rows, skips_nan)
    is_odd = type(counts) is int and counts % 2
    middle = (counts - np.array([0] if is_odd else [1, 0])) // 2
    result = np.mean(_ranked(rows, middle, skips_nan), -1)
    return result.reshape(kept_shape(a.shape, axes)) if keepdims else result


def _places(counts: Any, q: Any, method: Any) -> Any:
    """The quantiles of 0, 1, 2 and so on, which are the ranks that a method interpolates at."""
    if method == "linear":
        return q * (counts - 1)
    if is_traced(q) and method not in _WITHOUT_INTERPOLATION:
        raise refuse(f"a quantile by the method {method!r} has no rule in q", "use 'linear'")
    distinct, which = np.unique(counts, return_inverse=True)
    table = [np.quantile(np.arange(float(n)), value_of(q), method=method) for n in distinct]
    return np.array(table)[which.reshape(np.shape(counts)[:-1])]


def _interpolated(rows: Any, q: Any, method: Any, skips_nan: bool, dtype: Any) -> Any:
    counts = _counts(rows, skips_nan)
    places = _places(counts, q, method)
    below = value_of(places).astype(np.intp)
    if method in _WITHOUT_INTERPOLATION:
        return _ranked(rows, below, skips_nan)
    if is_traced(places):  # so that q = 1 has the slope of the last interval
        below = np.maximum(np.minimum(below, counts - 2), 0)
    ranks = np.concatenate([below, np.minimum(below + 1, counts - 1)], -1)
    ends = cast(_ranked(rows, ranks, skips_nan), dtype)
    low, high, share = ends[..., : q.size], ends[..., q.size :], cast(places - below, dtype)
    # From the nearer end, which makes the result exact at both.
    is_high = value_of(share) >= 0.5
    return np.where(is_high, high, low) + (high - low) * (share - is_high)


def _quantile(
    function: Callable[..., Any],
    /,
    a: Any,
    q: Any,
    axis: Any = None,
    *,
    overwrite_input: bool = False,
    method: Any = "linear",
    keepdims: bool = False,
    weights: Any = None,
) -> Any:
    a, is_weak, q = as_array(a), isinstance(q, int | float), as_array(q)
    skips_nan = function in (np.nanquantile, np.nanpercentile)
    levels = q.ravel() / 100 if function in (np.percentile, np.nanpercentile) else q.ravel()
    given = value_of(levels)
    is_valid = a.dtype.kind != "c" and q.ndim <= 2 and ((given >= 0) & (given <= 1)).all()
    if not a.size or not is_valid:  # NumPy raises, or gives NaN
        return function(value_of(a), value_of(q), axis, method=method, keepdims=keepdims)
    axes = axes_of(axis, a.ndim)
    rows = as_rows(a, axes)
    if weights is None:
        dtype = np.result_type(a.dtype, 1.0 if is_weak or levels.dtype.kind != "f" else levels)
        found = _interpolated(rows, levels, method, skips_nan, dtype)
    else:
        chosen = constant_result(function)(
            a, q.ravel(), axis, method=method, weights=plain(weights)
        )
        found = _found(rows, values=[np.moveaxis(chosen, 0, -1).copy()])
    shape = kept_shape(a.shape, axes) if keepdims else rows.shape[:-1]
    if not q.shape + shape and not keepdims:
        return found[0]
    return np.moveaxis(found, -1, 0).reshape(q.shape + shape)


RULES: Rules = {
    **{f: partial(_median, f) for f in (np.median, np.nanmedian)},
    **{f: partial(_quantile, f) for f in (np.quantile, np.nanquantile)},
    **{f: partial(_quantile, f) for f in (np.percentile, np.nanpercentile)},
}
