"""Axes, as the rules of several families need them."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..operations import as_array

Axes = tuple[int, ...]

_ALL = slice(None)


def axes_of(axis: Any, ndim: int) -> Axes:
    """Those that a reduction goes along."""
    if axis is None or (not ndim and axis in (0, -1)):
        return tuple(range(ndim))
    if type(axis) is int:
        return (normalize_axis_index(axis, ndim),)
    return normalize_axis_tuple(axis, ndim)


def with_axis(a: Any, axis: Any) -> tuple[Any, int]:
    """An array and one of its axes, where None stands for the flattened array's."""
    a = as_array(a)
    if not a.ndim or (axis is None and a.ndim > 1):
        a = a.ravel()
    return a, 0 if axis is None else normalize_axis_index(axis, a.ndim)


def kept_shape(shape: tuple[int, ...], axes: Axes) -> tuple[int, ...]:
    return tuple([1 if k in axes else n for k, n in enumerate(shape)])


def as_rows(a: Any, axes: Axes) -> Any:
    """With these axes merged into a last one."""
    if axes == (a.ndim - 1,):
        return a
    others = [k for k in range(a.ndim) if k not in axes]
    length = math.prod([a.shape[k] for k in axes])
    return np.transpose(a, (*others, *axes)).reshape(*[a.shape[k] for k in others], length)


def part(a: Any, axis: int, start: Any = None, stop: Any = None, step: Any = None) -> Any:
    """A slice along an axis, which is not negative."""
    return a[(_ALL,) * axis + (slice(start, stop, step),)]


def lying_along(vector: Any, axis: int, ndim: int) -> Any:
    """A vector that broadcasts along an axis, which is not negative."""
    return vector[(_ALL,) + (None,) * (ndim - 1 - axis)]


def at_least(a: Any, ndim: int) -> Any:
    """With axes of length one in front."""
    a = as_array(a)
    return a if a.ndim >= ndim else a.reshape((1,) * (ndim - a.ndim) + a.shape)
