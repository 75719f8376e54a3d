"""Functions whose results are elements picked by position."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .... import _functions
from ... import vjp
from ..operations import Operation, as_array, as_operand, traceable, value_of
from . import Rules
from .axes import kept_shape, with_axis
from .values import cast, plain, truth

# For so small a share of an axis, indexing spares the gradient a pass over all of it.
_FEW = 16


def _take(a: Any, indices: Any, axis: int | None, mode: Any = "raise") -> Any:
    return _functions.take(a, indices, axis, None, mode)


def _sum_into(g: Any, indices: Any, shape: Any, axis: int | None, mode: Any = "raise") -> Any:
    table = np.empty(shape, g.dtype)  # never touched
    return vjp(_functions.take, g, table, indices, axis=axis, mode=mode)[0]


taken: Operation = Operation(
    _take,
    lambda g, _y, _a, indices, **options: summed_into(g, indices, shape=_a.shape, **options),
    None,
    selects=True,
)
summed_into: Operation = Operation(
    _sum_into, lambda g, _y, _a, indices, shape, **options: taken(g, indices, **options), None
)


def _positions(a: Any, first: int = 0) -> Any:
    return np.arange(first, first + a.size).reshape(a.shape)


def rearranged(move: Callable[..., Any], dtype: Any, *operands: Any) -> Any:
    """What `move` makes of the operands' elements. It is given their positions in their place."""
    arrays = [cast(as_array(x), dtype) for x in operands]
    firsts = np.cumsum([0] + [x.size for x in arrays])
    sources = move(*map(_positions, arrays, firsts))
    return taken(np.concatenate(arrays, axis=None), sources, axis=0)


def take(a: Any, indices: Any, axis: Any = None, *, mode: Any = "raise") -> Any:
    a = as_array(a)
    if type(indices) is np.ndarray and indices.dtype.kind == "i" and mode == "raise" and a.ndim:
        a, axis = with_axis(a, axis)
        if indices.size * _FEW < a.shape[axis]:
            return a[(slice(None),) * axis + (indices,)]
    return taken(a, indices, axis=axis, mode=mode)


def _numpys_take(a: Any, indices: Any, axis: Any = None, *, mode: Any = "raise") -> Any:
    given = indices if hasattr(indices, "dtype") else np.asarray(indices, np.intp)
    return take(a, given, axis, mode=mode)


def index_along(arr: Any, indices: Any, axis: int) -> tuple[Any, ...]:
    """The index that `take_along_axis` and `put_along_axis` stand for."""
    if indices.ndim != arr.ndim:
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    if indices.dtype.kind not in "iu":
        raise IndexError("`indices` must be an integer array")
    axis = normalize_axis_index(axis, arr.ndim)
    index = np.indices(kept_shape(arr.shape, (axis,)), sparse=True)
    return (*index[:axis], indices, *index[axis + 1 :])


def take_along_axis(arr: Any, indices: Any, axis: Any = -1) -> Any:
    arr = as_array(arr)
    if arr.ndim == indices.ndim == 1 and indices.dtype.kind == "i" and axis in (0, -1, None):
        return taken(arr, indices, axis=0)
    if axis is not None and indices.size * _FEW < arr.size:
        return arr[index_along(arr, indices, axis)]
    return taken(arr, np.take_along_axis(_positions(arr), indices, axis), axis=None)


def _compress(condition: Any, a: Any, axis: Any = None) -> Any:
    a, axis = with_axis(a, axis)
    return taken(a, np.compress(truth(condition), np.arange(a.shape[axis])), axis=axis)


def _delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    arr, axis = with_axis(arr, axis)
    return taken(arr, np.delete(np.arange(arr.shape[axis]), obj), axis=axis)


def _insert(arr: Any, obj: Any, values: Any, axis: Any = None) -> Any:
    arr = as_array(arr)
    return rearranged(lambda old, new: np.insert(old, obj, new, axis), arr.dtype, arr, values)


def _resize(a: Any, new_shape: Any) -> Any:
    a = as_array(a)
    if not a.size:
        return traceable(np.resize(value_of(a), new_shape))
    return taken(a, np.resize(np.arange(a.size), new_shape), axis=None)


def _choose(a: Any, choices: Any, *, mode: Any = "raise") -> Any:
    choices = [as_operand(x) for x in choices]
    dtype = np.result_type(*choices)
    return rearranged(lambda *each: np.choose(plain(a), each, mode=mode), dtype, *choices)


def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    conditions, choices = [plain(x) for x in condlist], [as_operand(x) for x in choicelist]
    if not conditions or len(conditions) != len(choices):
        raise ValueError("select needs at least one condition, and one choice for each")
    if any(x.dtype != bool for x in conditions):
        raise TypeError("each entry of condlist must be an array of bools")
    result = cast(as_array(default), np.result_type(*choices, as_operand(default)))
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = np.where(condition, choice, result)
    return result


RULES: Rules = {
    _functions.take: take,
    np.take: _numpys_take,
    np.take_along_axis: take_along_axis,
    np.compress: _compress,
    np.ndarray.compress: lambda a, condition, axis=None: _compress(condition, a, axis),
    np.extract: lambda condition, arr: _compress(np.ravel(truth(condition)), arr),
    np.delete: _delete,
    np.insert: _insert,
    np.resize: _resize,
    np.choose: _choose,
    np.select: _select,
}
