"""Evenly spaced points, as functions of their ends."""

from typing import Any

import numpy as np

from ..operations import Operation, as_array, as_operand, value_of
from . import Rules
from .axes import at_least
from .values import cast, with_value


def _linspace_backward(
    g: Any, wanted: Any, _y: Any, *_ends: Any, num: int, endpoint: bool, axis: int, dtype: Any
) -> Any:
    shares = np.linspace(0, 1, num, endpoint)
    points = g if g.ndim == 1 else np.moveaxis(g, axis, -1)
    pairs = zip((1 - shares, shares), wanted, strict=True)
    return [np.sum(points * share, -1) if wants else None for share, wants in pairs]


_spaced = Operation(np.linspace, together=_linspace_backward)


def _linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
    *,
    device: Any = None,
) -> Any:
    start, stop = as_operand(start), as_operand(stop)
    points = _spaced(start, stop, num=num, endpoint=endpoint, axis=axis, dtype=dtype)
    if not retstep:
        return points
    intervals = num - bool(endpoint)
    return points, np.subtract(stop, start) / intervals if intervals > 0 else np.nan


def _logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    start, stop, base = map(as_operand, (start, stop, base))
    if np.ndim(base):
        ndim = max(map(np.ndim, (start, stop, base)))
        start, base = at_least(start, ndim), np.expand_dims(at_least(base, ndim), axis)
    return cast(np.power(base, _linspace(start, stop, num, endpoint, axis=axis)), dtype)


def _geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None, axis: int = 0
) -> Any:
    start, stop = as_array(start), as_array(stop)
    value = np.geomspace(value_of(start), value_of(stop), num, endpoint, dtype, axis)
    if value.dtype.kind not in "fc":
        return value
    with np.errstate(all="ignore"):
        growth = _linspace(0.0, np.log(cast(stop / start, value.dtype)), num, endpoint)
        return with_value(np.moveaxis(start * np.exp(growth), 0, axis), value)


def _arange(
    start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None, *, device: Any = None
) -> Any:
    if start is None or stop is None:
        start, stop = 0, stop if start is None else start
    step = 1 if step is None else step
    value = np.arange(value_of(start), value_of(stop), value_of(step), dtype=dtype)
    return with_value(start + step * np.arange(len(value)), value)


RULES: Rules = {
    np.linspace: _linspace,
    np.logspace: _logspace,
    np.geomspace: _geomspace,
    np.arange: _arange,
}
