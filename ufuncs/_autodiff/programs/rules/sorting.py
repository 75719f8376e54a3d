"""Sorting and distinct values. Equal elements are taken in one of their orders."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..operations import as_array, value_of
from . import Rules
from .axes import with_axis
from .gathering import take_along_axis, taken
from .values import cast

# Up to this length a stable sort costs no more, and makes ties fall the same way on every CPU.
_SHORT = 256


def order_of(value: Any, axis: int, stable: bool = False) -> Any:
    return value.argsort(axis, "stable" if stable or value.shape[axis] <= _SHORT else None)


def _along(a: Any, axis: Any) -> tuple[Any, int]:
    if axis is not None and not np.ndim(a):
        raise np.exceptions.AxisError(axis, 0)
    return with_axis(a, axis)


def _sort(
    a: Any, axis: Any = -1, kind: Any = None, order: Any = None, *, stable: Any = None
) -> Any:
    a, axis = _along(a, axis)
    if kind is not None or order is not None:
        np.sort(np.empty(0), kind=kind, order=order, stable=stable)  # for its errors
    is_stable = stable or kind in ("stable", "mergesort")
    return take_along_axis(a, order_of(value_of(a), axis, is_stable), axis)


def _partition(
    a: Any, kth: Any, axis: Any = -1, kind: Any = "introselect", order: Any = None
) -> Any:
    """`argpartition` would leave the two sides in another order than `partition` does."""
    a, axis = _along(a, axis)
    value = value_of(a)
    places = order_of(np.partition(value, kth, axis, kind, order), axis)
    sources = np.empty_like(places)
    np.put_along_axis(sources, places, order_of(value, axis), axis)
    return take_along_axis(a, sources, axis)


def _in_place(rule: Callable[..., Any]) -> Callable[..., Any]:
    def method(a: Any, /, *arguments: Any, **keywords: Any) -> None:
        a[...] = rule(a, *arguments, **keywords)

    return method


def _unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Any = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    ar = as_array(ar)
    _, first, inverse, counts = np.unique(value_of(ar), True, True, True, axis, equal_nan=equal_nan)
    result = taken(ar, first, axis=axis)
    if result.size < ar.size:
        # The tape refuses this if a small step would part elements that were merged.
        np.equal(ar, taken(result, inverse if axis is None else inverse.ravel(), axis=axis))
    extras = ((first, return_index), (inverse, return_inverse), (counts, return_counts))
    wanted = [x for x, is_wanted in extras if is_wanted]
    return (result, *wanted) if wanted else result


RULES: Rules = {
    np.sort: _sort,
    np.ndarray.sort: _in_place(_sort),
    np.sort_complex: lambda a: cast(_sort(a), None if np.iscomplexobj(a) else complex),
    np.partition: _partition,
    np.ndarray.partition: _in_place(_partition),
    np.unique: _unique,
}
