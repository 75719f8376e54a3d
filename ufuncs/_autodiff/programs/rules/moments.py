"""Means, variances and covariances."""

import math
import warnings
from functools import partial
from typing import Any

import numpy as np

from ..operations import as_array, is_traced, value_of, values_in
from . import Rules
from .axes import at_least, axes_of, kept_shape
from .values import cast, conjugate, through_source, with_value


def _count(a: Any, axis: Any, keepdims: bool, where: Any) -> Any:
    if where is True:
        return a.size if axis is None else math.prod([a.shape[k] for k in axes_of(axis, a.ndim)])
    return np.count_nonzero(np.broadcast_to(where, a.shape), axis, keepdims=keepdims)


def _divided(total: Any, count: Any) -> Any:
    """Silent for a count of 0, for which the caller has a warning of its own."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return cast(total / count, total.dtype)


def _present(a: Any, where: Any) -> Any:
    missing = np.isnan(value_of(a))
    return ~missing & where if np.count_nonzero(missing) else where


def _nanmean(
    a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False, where: Any = True
) -> Any:
    a = as_array(a)
    where = _present(a, where)
    count = _count(a, axis, keepdims, where)
    if not np.all(count):
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=2)
    return _divided(np.sum(a, axis, dtype, keepdims=keepdims, where=where), count)


def _spread(
    is_root: bool,
    skips_nan: bool,
    /,
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: bool = False,
    where: Any = True,
    mean: Any = None,
    correction: Any = None,
) -> Any:
    if correction is not None:
        if ddof != 0:
            raise ValueError("ddof and correction can't be provided simultaneously.")
        ddof = correction
    a = as_array(a)
    where = _present(a, where) if skips_nan else where
    if mean is None and where is True:
        mean = np.mean(a, axis, dtype, keepdims=True)
    elif mean is None:
        total = np.sum(a, axis, dtype, keepdims=True, where=where)
        mean = _divided(total, _count(a, axis, True, where))
    offsets = a - mean if where is True else np.where(where, a - mean, 0)
    if offsets.dtype.kind == "c":
        squares = np.square(offsets.real) + np.square(offsets.imag)
    else:
        squares = np.square(offsets)
    total = np.sum(squares, axis, dtype, keepdims=keepdims)
    freedom = _count(a, axis, keepdims, where) - ddof
    if type(freedom) is int and freedom > 0 and total.dtype.itemsize > 2:
        variance = total / freedom
    else:
        if np.any(freedom <= 0):
            warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
        variance = _divided(total, np.where(freedom > 0, freedom, np.nan if skips_nan else 0))
    return _root(variance) if is_root else variance


def _root(variance: Any) -> Any:
    """With the slope 0 at 0."""
    is_zero = value_of(variance) == 0
    if not np.count_nonzero(is_zero):
        return np.sqrt(variance)
    return np.sqrt(np.where(is_zero, 0, variance))


def _average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    a = as_array(a)
    if weights is None:
        result = np.mean(a, axis, keepdims=keepdims)
        total = result.dtype.type(_count(a, axis, keepdims, True))
    else:
        weights = as_array(weights)
        if weights.shape != a.shape:
            if axis is None:
                raise TypeError("Axis must be specified when shapes of a and weights differ.")
            axes = axes_of(axis, a.ndim)
            if weights.shape != tuple([a.shape[k] for k in axes]):
                raise ValueError("the weights must have the shape of `a` along the given axes")
            others = tuple([k for k in range(a.ndim) if k not in axes])
            weights = weights.transpose(np.argsort(axes)).reshape(kept_shape(a.shape, others))
        dtype = np.result_type(a.dtype if a.dtype.kind in "fc" else float, weights.dtype)
        total = np.sum(weights, axis, dtype, keepdims=keepdims)
        if not np.all(value_of(total)):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        result = np.sum(a * cast(weights, dtype), axis, keepdims=keepdims) / total
    if not returned:
        return result
    return result, np.broadcast_to(total, result.shape).copy() if result.ndim else total


def _weights_and_freedom(n: int, ddof: Any, counts: Any, trust: Any) -> tuple[Any, Any]:
    if counts is None and trust is None:
        return None, n - ddof
    np.cov(np.zeros(n), ddof=0, fweights=values_in(counts), aweights=values_in(trust))  # for errors
    counts, trust = (np.ones(n) if x is None else cast(as_array(x), float) for x in (counts, trust))
    weights = counts * trust
    total = np.sum(weights)
    return weights, total - ddof * np.sum(weights * trust) / total


def _cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: Any = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> Any:
    sets = [as_array(x) for x in (m, y) if x is not None]
    if (ddof is None or ddof == int(ddof)) and all(x.ndim in (1, 2) and x.size for x in sets):
        by_row = [at_least(x, 2) if rowvar or x.ndim == 1 else x.T for x in sets]
        data = by_row[0] if y is None else np.concatenate(by_row)
        data = cast(data, dtype or np.result_type(data.dtype, float))
        lost = (not bias) if ddof is None else ddof
        weights, freedom = _weights_and_freedom(data.shape[1], lost, fweights, aweights)
        if freedom > 0:
            offsets = data - _average(data, 1, weights, keepdims=True)
            weighted = offsets if weights is None else offsets * weights
            return np.squeeze(offsets @ conjugate(weighted).T / freedom)
    return through_source(np.cov, m, y, rowvar, bias, ddof, fweights, aweights, dtype=dtype)


def _corrcoef(x: Any, y: Any = None, rowvar: bool = True, *, dtype: Any = None) -> Any:
    covariances = _cov(x, y, rowvar, dtype=dtype)
    if not covariances.ndim:
        return covariances / covariances
    scales = np.sqrt(np.diagonal(covariances).real)
    found = covariances / scales[:, None] / scales
    if not is_traced(found) or found.dtype.kind == "c":
        return found
    # Only rounding takes one beyond 1, so the bound must not take its curvature.
    return with_value(found, np.clip(value_of(found), -1, 1))


RULES: Rules = {
    np.var: partial(_spread, False, False),
    np.std: partial(_spread, True, False),
    np.nanvar: partial(_spread, False, True),
    np.nanstd: partial(_spread, True, True),
    np.nanmean: _nanmean,
    np.average: _average,
    np.cov: _cov,
    np.corrcoef: _corrcoef,
}
