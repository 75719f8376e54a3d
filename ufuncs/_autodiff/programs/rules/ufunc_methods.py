"""The methods of any differentiable ufunc. The commonest have quicker rules of their own."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ...._registry import UFUNCS
from ..elementwise import elementwise_rule
from ..operations import Operation, Tracer, as_array, as_operand, value_of
from ..refusal import refuse_plain_target
from . import Rules, extremes, folds
from .axes import as_rows, at_least, axes_of
from .gathering import summed_into, taken
from .running import cumprod, cumsum, prod
from .values import cast, with_value


def _outer(ufunc: np.ufunc, a: Any, b: Any, /, **keywords: Any) -> Any:
    a, b = as_array(a), as_array(b)
    return ufunc(a[(...,) + (None,) * b.ndim], b, **keywords)


def _lengths(starts: Any, n: int) -> Any:
    """Of the segments of `reduceat`."""
    return np.maximum(np.diff(starts, append=n), 1)


def _segment_sums_backward(g: Any, _y: Any, _a: Any, starts: Any, axis: int) -> Any:
    lengths = _lengths(starts, _a.shape[axis])
    owners = np.arange(len(starts)).repeat(lengths)
    spread = taken(g, owners, axis=axis)
    if len(owners) == _a.shape[axis] and not starts[0] and (starts[1:] > starts[:-1]).all():
        return spread
    members = np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]
    return summed_into(spread, members, shape=_a.shape, axis=axis)


_segment_sums = Operation(np.add.reduceat, _segment_sums_backward, None, selects=True)


def _reduceat(ufunc: np.ufunc, array: Any, indices: Any, axis: int = 0, dtype: Any = None) -> Any:
    a, starts = cast(as_array(array), dtype), np.asarray(indices, np.intp)
    axis = normalize_axis_index(axis, a.ndim)
    if ufunc is np.add and starts.size:
        return _segment_sums(a, starts, axis=axis)
    value = ufunc.reduceat(value_of(a), starts, axis)
    if not value.size:
        return with_value(None, value)
    # The segments of each length are reduced together.
    lengths = _lengths(starts, a.shape[axis])
    found = []
    with np.errstate(all="ignore"):
        for n in np.unique(lengths):
            segments = np.take(a, starts[lengths == n, None] + np.arange(n), axis)
            found.append(ufunc.reduce(segments, axis + 1) if n > 1 else segments.squeeze(axis + 1))
    places = np.argsort(np.argsort(lengths, stable=True))
    return with_value(taken(np.concatenate(found, axis), places, axis=axis), value)


def _at(ufunc: np.ufunc, a: Any, indices: Any, /, *others: Any) -> None:
    """In turns, each of which changes an element at most once."""
    if type(a) is not Tracer:
        raise refuse_plain_target()
    if ufunc is np.subtract:
        return np.add.at(a, indices, *[np.negative(as_operand(x)) for x in others])
    picked = np.arange(a.size).reshape(a.shape)[indices]
    operands = [np.broadcast_to(as_array(x), picked.shape).ravel() for x in others]
    targets, a = np.ravel(picked), at_least(a, 1)
    order = np.argsort(targets, stable=True)
    turns = np.arange(len(order)) - np.searchsorted(targets[order], targets[order])
    ends = np.cumsum(np.bincount(turns))
    for members in np.split(order[np.argsort(turns, stable=True)], ends[:-1]):
        index = np.unravel_index(targets[members], a.shape)
        a[index] = ufunc(a[index], *[x[members] for x in operands])


def _accumulate(running: Callable[..., Any], array: Any, axis: int = 0, dtype: Any = None) -> Any:
    if not np.ndim(array):
        raise TypeError("cannot accumulate on a scalar")
    return running(array, axis, dtype)


def _log_sum(array: Any, axis: Any = 0, dtype: Any = None, **keywords: Any) -> Any:
    a = as_array(array)
    if dtype is None and not keywords and a.size and a.dtype.kind == "f":
        with np.errstate(all="ignore"):
            result = UFUNCS["logsumexp"](as_rows(a, axes_of(axis, a.ndim)))
        if np.isfinite(value_of(result)).all():
            return result
    return folds.reduce(np.logaddexp, a, axis, dtype, **keywords)


RULES: Rules = {
    (np.logaddexp, "reduce"): _log_sum,
    (np.add, "accumulate"): partial(_accumulate, cumsum),
    (np.multiply, "accumulate"): partial(_accumulate, cumprod),
    (np.multiply, "reduce"): lambda array, axis=0, *rest, **keys: prod(array, axis, *rest, **keys),
    **{(getattr(np, name), "reduce"): partial(extremes.reduce, name) for name in extremes.NEUTRAL},
}

_FOR_ANY_UFUNC: dict[str, Callable[..., Any]] = {
    "reduce": folds.reduce,
    "accumulate": folds.accumulate,
    "reduceat": _reduceat,
    "outer": _outer,
    "at": _at,
}


def rule_of_method(ufunc: np.ufunc, method: str) -> Callable[..., Any] | None:
    if rule := RULES.get((ufunc, method)):
        return rule
    has_rule = method == "outer" or elementwise_rule(ufunc)
    return partial(_FOR_ANY_UFUNC[method], ufunc) if has_rule else None
