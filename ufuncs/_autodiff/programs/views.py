"""The rules that the tape's own steps give: views, copies, casts, sums and joins."""

import math
from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds, normalize_axis_index, normalize_axis_tuple
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from ..._tracing import recast, total, view_of
from .elementwise import named_rule
from .labels import look_alike
from .operations import (
    Operation,
    Tracer,
    as_array,
    constant_result,
    is_traced,
    refuse,
    traceable,
    value_of,
    values_in,
)

_where = named_rule("where")


def with_buffer(x: Any) -> Any:
    """As an array, and so a scalar as one with no axes."""
    x = as_array(x)
    return x if isinstance(x, np.ndarray) else recast(x, np.array(value_of(x)))


def _viewed(function: Callable[..., Any], x: Any, /, *arguments: Any, **keywords: Any) -> Any:
    x = with_buffer(x)
    result = function(value_of(x), *arguments, **keywords)
    if type(x) is not Tracer:
        return result
    # As `np.flip` gives for an array with no axes.
    return view_of(x, result) if type(result) is np.ndarray else recast(x, result)


def _view_rule(function: Callable[..., Any], first: str) -> Callable[..., Any]:
    def rule(*arguments: Any, **keywords: Any) -> Any:
        operand = () if arguments else (keywords.pop(first),)
        return _viewed(function, *operand, *arguments, **keywords)

    return rule


def copy(a: Any, order: Any = "K", subok: bool = False) -> Any:
    a = as_array(a)
    return recast(a, np.copy(value_of(a), order)) if type(a) is Tracer else np.copy(a, order)


def _resolved(order: Any, value: Any) -> Any:
    return "CF"[np.isfortran(value)] if order in ("A", "a") else order


def reshape(a: Any, /, shape: Any, order: Any = "C", *, copy: bool | None = None) -> Any:
    a = with_buffer(a)
    if type(a) is not Tracer:
        return a.reshape(shape, order=order, copy=copy)
    value = value_of(a)
    order = _resolved(order, value)
    result = value.reshape(shape, order=order, copy=copy)
    view = view_of(a, result)
    if view is not None:
        return view
    # NumPy has made a copy, which in the old shape is a plain one.
    return view_of(recast(a, result.reshape(value.shape, order=order)), result)


def ravel(a: Any, order: Any = "C") -> Any:
    a = with_buffer(a)
    value = value_of(a)
    if order in ("K", "k"):
        axes = sorted(range(a.ndim), key=lambda axis: -abs(value.strides[axis]))
        return ravel(np.transpose(a, axes))
    is_fortran = _resolved(order, value) in ("F", "f")
    is_contiguous = value.flags.f_contiguous if is_fortran else value.flags.c_contiguous
    return reshape(a, -1, order, copy=None if is_contiguous else True)


def _flatten(a: Any, order: Any = "C") -> Any:
    return copy(ravel(a, order))


def _astype(
    x: Any,
    dtype: Any,
    order: Any = "K",
    casting: Any = "unsafe",
    subok: bool = True,
    copy: bool = True,
    device: Any = None,
) -> Any:
    value = value_of(x)
    result = value.astype(dtype, order, casting, subok, copy)
    if result is value:
        return x
    if result.dtype.kind in "biuUS":
        return result
    return recast(x, result if result.dtype.isnative else result.astype(result.dtype.char))


def _reinterpreted(a: Any, dtype: Any = None) -> Any:
    value = value_of(a)
    result = value.view() if dtype is None else value.view(dtype)
    if type(result) is not np.ndarray or result.real.dtype != value.real.dtype:
        raise refuse(f"a view of traced values as {dtype}", "use astype")
    return view_of(a, result)


def _as_strided(x: Any, *arguments: Any, **keywords: Any) -> Any:
    view = _viewed(as_strided, x, *arguments, **keywords)
    (first, end), (low, high) = byte_bounds(value_of(view)), byte_bounds(value_of(x))
    if view.size and (first < low or end > high or any(s % x.itemsize for s in view.strides)):
        raise refuse("as_strided reaches beyond the elements of its array", "pass all of the array")
    return view


def _part(name: str, val: Any) -> Any:
    x = as_array(val)
    part = getattr(value_of(val if type(val) is Tracer else x), name)
    if type(x) is not Tracer or (name == "imag" and x.dtype.kind != "c"):
        return part
    if isinstance(x, np.ndarray):
        return view_of(x, part)
    return recast(_part(name, with_buffer(x)), part)


def _sum(
    averages: bool,
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: None = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    a = as_array(a)
    axes = (
        None
        if axis is None or (a.ndim == 0 and axis in (0, -1))
        else normalize_axis_tuple(axis, a.ndim)
    )
    if dtype is not None:
        a = a.astype(dtype, copy=False)
    if averages and (a.size == 0 or a.dtype.itemsize == 2):
        wide = total(with_buffer(a.astype(np.result_type(a.dtype, "f"))), axes, keepdims, False)
        count = math.prod(a.shape if axes is None else [a.shape[k] for k in axes])
        return (wide / count).astype(a.dtype)
    if where is not True:
        result = _sum(False, _where(where, a, 0), axes, dtype, None, keepdims)
        if averages:
            count = np.sum(np.broadcast_to(where, a.shape), axes, keepdims=keepdims)
            result = (result / count).astype(result.dtype)
    elif type(a) is Tracer:
        result = total(a, axes, keepdims, averages)
    else:
        result = (np.mean if averages else np.sum)(a, axes, dtype, keepdims=keepdims)
    return result if initial is None else (result + initial).astype(result.dtype, copy=False)


def _add_reduce(array: Any, axis: Any = 0, dtype: Any = None, **keywords: Any) -> Any:
    return _sum(False, array, axis, dtype, **keywords)


def _split(g: Any, wanted: Any, _y: Any, *_parts: Any, axis: int, **_: Any) -> Any:
    ends = pairwise(accumulate([x.shape[axis] for x in _parts], initial=0))
    before = (slice(None),) * axis
    return [g[*before, a:b] if wants else None for (a, b), wants in zip(ends, wanted, strict=True)]


_joined = Operation(lambda *parts, **options: np.concatenate(parts, **options), together=_split)


def _concatenate(
    arrays: Any, /, axis: Any = 0, *, dtype: Any = None, casting: Any = "same_kind"
) -> Any:
    parts = [ravel(x) if axis is None else as_array(x) for x in arrays]
    if not parts[0].ndim:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis = normalize_axis_index(axis or 0, parts[0].ndim)
    return _joined(*parts, axis=axis, dtype=dtype, casting=casting)


def _unstack(g: Any, wanted: Any, _y: Any, *_parts: Any, axis: int, **_: Any) -> Any:
    moved = np.moveaxis(g, axis, 0) if axis else g
    return [moved[k] if wants else None for k, wants in enumerate(wanted)]


_stacked = Operation(lambda *parts, **options: np.stack(parts, **options), together=_unstack)


def _stack(arrays: Any, axis: int = 0, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    return _stacked(*arrays, axis=axis, dtype=dtype, casting=casting)


def _like(function: Callable[..., Any]) -> Callable[..., Any]:
    plain = constant_result(function)
    return lambda *arguments, **keywords: traceable(plain(*arguments, **keywords))


def _full_like(a: Any, fill_value: Any, *arguments: Any, **keywords: Any) -> Any:
    result = traceable(np.empty_like(value_of(a), *arguments, **keywords))
    result[...] = fill_value if type(result) is Tracer else value_of(fill_value)
    return result


def _choose(condition: Any, *choices: Any) -> Any:
    if len(choices) != 2:
        return np.where(value_of(condition), *choices)
    condition = as_array(condition)
    condition = np.asarray(condition != 0 if is_traced(condition) else value_of(condition), bool)
    result = _where(condition, *choices)
    return result if result.ndim or type(result) is not Tracer else with_buffer(result)


def _outlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function of shapes and dtypes, which need not compute a pending value."""

    def outline(x: Tracer) -> Any:
        return look_alike(x if x.labels is None else as_array(x))

    return lambda *operands, **keywords: function(*values_in(operands, outline), **keywords)


def _fill(a: Any, value: Any) -> None:
    a[...] = value


def _item(a: Any, *index: Any) -> Any:
    value = value_of(a).item(*index)
    where = index[0] if len(index) == 1 else index or 0
    element = a[where] if type(where) is tuple else np.ravel(a)[where]
    return recast(element, value) if type(element) is Tracer else value


def _tolist(a: Any) -> Any:
    return [_tolist(row) for row in a] if a.ndim else _item(a)


RULES: dict[object, Callable[..., Any]] = {
    **{f: _view_rule(f, "a") for f in (np.transpose, np.swapaxes, np.moveaxis, np.diagonal)},
    **{f: _view_rule(f, "a") for f in (np.squeeze, np.expand_dims)},
    np.broadcast_to: _view_rule(np.broadcast_to, "array"),
    np.flip: _view_rule(np.flip, "m"),
    np.matrix_transpose: _view_rule(np.matrix_transpose, "x"),
    sliding_window_view: _view_rule(sliding_window_view, "x"),
    as_strided: _as_strided,
    np.ndarray.transpose: partial(_viewed, np.ndarray.transpose),
    np.reshape: reshape,
    np.ndarray.reshape: lambda a, *shape, **keywords: reshape(
        a, shape[0] if len(shape) == 1 else shape, **keywords
    ),
    np.ravel: ravel,
    np.ndarray.flatten: _flatten,
    np.copy: copy,
    np.ndarray.copy: lambda a, order="C": copy(a, order) if isinstance(a, np.ndarray) else a,
    np.astype: _astype,
    np.ndarray.view: _reinterpreted,
    np.ndarray.fill: _fill,
    np.ndarray.item: _item,
    np.ndarray.tolist: _tolist,
    np.real: partial(_part, "real"),
    np.imag: partial(_part, "imag"),
    np.sum: partial(_sum, False),
    np.mean: partial(_sum, True),
    (np.add, "reduce"): _add_reduce,
    np.concatenate: _concatenate,
    np.stack: _stack,
    np.where: _choose,
    **{f: _like(f) for f in (np.zeros_like, np.ones_like, np.empty_like)},
    np.full_like: _full_like,
    **{f: _outlined(f) for f in (np.shape, np.ndim, np.size, np.result_type)},
    **{f: _outlined(f) for f in (np.iscomplexobj, np.isrealobj)},
}
