"""Reads and writes through index arrays and masks."""

from functools import partial
from typing import Any

import numpy as np

from ..._functions import take
from ..._registry import UFUNCS
from ..._tracing import Scattered, current_tape, write_with
from .. import vjp
from .operations import Operation, Tracer, as_operand, value_of, values_in
from .refusal import refuse_plain_target
from .views import with_buffer

_add_at = UFUNCS["add"].at

# A gradient in so few elements is added where it belongs, and not to zeros first.
_SPARSE = 8
_MANY = 2048

_ARRAY, _ALL = object(), slice(None)
Pattern = tuple[Any, ...]
"""An index with `_ARRAY` in place of each array, since those must be operands."""


def _split(index: Any) -> tuple[Pattern, list[Any]]:
    pattern, arrays = [], []
    for entry in index if isinstance(index, tuple) else (index,):
        if isinstance(entry, list | tuple | range) or (
            hasattr(entry, "__array__") and not isinstance(entry, np.generic)
        ):
            array = np.asarray(values_in(entry))
            is_untyped = not array.size and not hasattr(entry, "dtype")
            arrays.append(array.astype(np.intp) if is_untyped else array)
            entry = _ARRAY
        pattern.append(value_of(entry))
    return tuple(pattern), arrays


def _joined(pattern: Pattern, arrays: Any) -> tuple[Any, ...]:
    remaining = iter(arrays)
    return tuple([next(remaining) if entry is _ARRAY else entry for entry in pattern])


def _picks_rows(pattern: Pattern, arrays: Any) -> bool:
    """Whether `take` does the same, on enough elements for its speed to count."""
    is_first = pattern[0] is _ARRAY and all(x == _ALL for x in pattern[1:])
    return is_first and len(arrays) == 1 and arrays[0].dtype.kind == "i" and arrays[0].size > _MANY


def _read(x: Any, *arrays: Any, pattern: Pattern) -> Any:
    if _picks_rows(pattern, arrays) and len(pattern) <= x.ndim:
        return take(x, arrays[0], axis=0)
    return x[_joined(pattern, arrays)]


def _accumulate(pattern: Pattern, arrays: Any, values: Any, into: Any) -> None:
    index = _joined(pattern, arrays)
    if all(x.dtype == bool for x in arrays):  # then no element comes twice
        into[index] += values
    elif type(into) is Tracer:
        add_at(into, index, values)
    else:
        _add_at(into, index, values)


def _spread(values: Any, *arrays: Any, pattern: Pattern, shape: tuple[int, ...]) -> Any:
    """The transpose of reading."""
    if _picks_rows(pattern, arrays):
        outline = np.broadcast_to(values.dtype.type(), shape)
        return vjp(take, values, outline, arrays[0], axis=0)[0]
    result = np.zeros(shape, values.dtype)
    _accumulate(pattern, arrays, values, result)
    return result


def _read_backward(g: Any, _wanted: Any, _y: Any, _x: Any, *arrays: Any, pattern: Pattern) -> Any:
    # Where the sweep is recorded, that takes a write, which only pays in a large array.
    is_sparse = _SPARSE * g.size < _x.size and (current_tape() is None or _x.size > _MANY)
    if is_sparse and isinstance(g, np.ndarray):
        return [Scattered(partial(_accumulate, pattern, arrays, g))]
    return [_scattered(g, *arrays, pattern=pattern, shape=_x.shape)]


def _spread_backward(g: Any, _wanted: Any, _y: Any, _x: Any, *arrays: Any, **options: Any) -> Any:
    return [_gathered(g, *arrays, pattern=options["pattern"])]


_gathered = Operation(_read, together=_read_backward, selects=True)
_scattered = Operation(_spread, together=_spread_backward)


def gather(x: Tracer, index: Any) -> Any:
    """`x[index]`, for all but a basic index of an array."""
    if not isinstance(x, np.ndarray):
        value_of(x)[index]  # for its errors
        return with_buffer(x)[index]
    pattern, arrays = _split(index)
    if not arrays and not any(isinstance(entry, bool | np.bool) for entry in pattern):
        value_of(x)[pattern]
        return x[tuple([_as_basic(entry) for entry in pattern])]
    return _gathered(x, *arrays, pattern=pattern)


def _as_basic(entry: Any) -> Any:
    return entry.__index__() if hasattr(entry, "__index__") else entry


def _written(index: tuple[Any, ...], last: Any, gradient: Any) -> Any:
    found = gradient[index].copy()
    gradient[index] = 0
    return found if last is None else np.where(last, found, 0)


def _last_of_each(shape: tuple[int, ...], index: tuple[Any, ...], picked: Any) -> Any:
    """Where an index repeats, the last value stays. None if none does."""
    order = np.arange(picked.size).reshape(picked.shape)
    writers = np.empty(shape, np.intp)
    writers[index] = order
    last = writers[index] == order
    return None if last.all() else last


def _own_index(index: Any) -> tuple[tuple[Any, ...], bool]:
    """A copy, and whether it may name an element twice."""
    pattern, arrays = _split(index)
    return _joined(pattern, [x.copy() for x in arrays]), any(x.dtype != bool for x in arrays)


def scatter(x: Tracer, index: Any, source: Any) -> None:
    """`x[index] = source`, for all but a basic index of an array."""
    if not isinstance(x, np.ndarray):
        value_of(x)[index] = source  # which raises
    index, may_repeat = _own_index(index)
    source = as_operand(source)
    if np.may_share_memory(value_of(x), value_of(source)):
        source = source.copy()
    last = None
    if may_repeat:
        last = _last_of_each(x.shape, index, value_of(x)[index])
    write_with(x, source, lambda a, b: a.__setitem__(index, b), partial(_written, index, last))


def add_at(a: Any, indices: Any, b: Any) -> None:
    if type(a) is not Tracer:
        raise refuse_plain_target()
    index, _ = _own_index(indices)
    write_with(a, as_operand(b), lambda x, y: _add_at(x, index, y), lambda g: g[index].copy())


def add_overlapping(flat: Any, offset: int, strides: tuple[int, ...], g: Any) -> None:
    """Adds a gradient to a view whose elements overlap, of which this is all the memory."""
    steps = np.indices(g.shape, sparse=True)
    bytes_in = offset + sum(step * stride for step, stride in zip(steps, strides, strict=True))
    np.add.at(flat, np.ravel(bytes_in // flat.itemsize), np.ravel(g))
