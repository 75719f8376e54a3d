"""Elements that are repeated, shifted or padded, and the diagonals and triangles of matrices."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .... import _functions
from ...._functions.diagonal import offset_within
from ...._registry import UFUNCS
from ..operations import Operation, as_array
from . import Rules
from .axes import part, with_axis
from .gathering import rearranged, taken
from .values import through_source

_sum, _where = UFUNCS["add"].reduce, UFUNCS["where"]

_MOST_CACHED = 4096  # elements of a mask
_COPYING_MODES = ("edge", "wrap", "reflect", "symmetric")


def _tile_backward(g: Any, _y: Any, _a: Any, reps: Any) -> Any:
    shape = (1,) * (g.ndim - _a.ndim) + _a.shape
    counts = (1,) * (g.ndim - len(reps)) + reps
    tiles = g.reshape([n for pair in zip(counts, shape, strict=True) for n in pair])
    return _sum(tiles, tuple(range(0, tiles.ndim, 2))).reshape(_a.shape)


def _repeat_backward(g: Any, _y: Any, _a: Any, repeats: int, axis: int) -> Any:
    return _sum(g.reshape(*_a.shape[: axis + 1], repeats, *_a.shape[axis + 1 :]), axis + 1)


def _rotate(a: Any, shift: Any, axis: Any) -> Any:
    """`np.roll`, which takes ten times as long to begin."""
    is_one_axis = type(axis) is int or (axis is None and a.ndim == 1)
    if type(shift) is not int or not is_one_axis or not a.size:
        return np.roll(a, shift, axis)
    axis = normalize_axis_index(axis or 0, a.ndim)
    cut = -shift % a.shape[axis]
    return np.concatenate((part(a, axis, cut), part(a, axis, 0, cut)), axis)


_tiled = Operation(np.tile, _tile_backward, selects=True)
_repeated = Operation(np.ndarray.repeat, _repeat_backward, selects=True)
_rolled: Operation = Operation(
    _rotate, lambda g, _y, _a, shift, axis: _rolled(g, shift=-shift, axis=axis)
)


def _tile(A: Any, reps: Any) -> Any:
    return _tiled(as_array(A), reps=tuple(reps) if np.iterable(reps) else (reps,))


def _repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    a, axis = with_axis(a, axis)
    if isinstance(repeats, int | np.integer):
        return _repeated(a, repeats=repeats, axis=axis)
    return taken(a, np.arange(a.shape[axis]).repeat(repeats), axis=axis)


def _roll(a: Any, shift: Any, axis: Any = None) -> Any:
    shift = shift if type(shift) is int else np.array(shift, np.intp)
    axis = axis if axis is None or type(axis) is int else np.array(axis).tolist()
    return _rolled(as_array(a), shift=shift, axis=axis)


def _surround(a: Any, shape: tuple[int, ...], inside: tuple[slice, ...], fill: Any) -> Any:
    result = np.full(shape, fill, a.dtype) if fill else np.zeros(shape, a.dtype)
    result[inside] = a
    return result


_surrounded = Operation(_surround, lambda g, _y, _a, inside, **_: g[inside])


def _pad_with(a: Any, widths: Any, fill: Any) -> Any:
    pairs = list(zip((widths + np.zeros((a.ndim, 2), np.intp)).tolist(), a.shape, strict=True))
    shape = tuple([before + n + after for (before, after), n in pairs])
    inside = tuple([slice(before, before + n) for (before, _), n in pairs])
    return _surrounded(a, shape=shape, inside=inside, fill=fill)


def _pad(array: Any, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Any:
    array = as_array(array)
    if not array.ndim:
        return np.copy(array)
    if mode == "constant" and kwargs.keys() <= {"constant_values"}:
        fill, widths = kwargs.get("constant_values", 0), np.asarray(pad_width)
        is_valid = widths.dtype.kind == "i" and not np.count_nonzero(widths < 0)
        if is_valid and type(fill) in (int, float):
            return _pad_with(array, widths, fill)
        return rearranged(
            lambda a, b: np.pad(a, pad_width, constant_values=b), array.dtype, array, fill
        )
    if mode in _COPYING_MODES and kwargs.get("reflect_type", "even") == "even":
        return rearranged(lambda a: np.pad(a, pad_width, mode, **kwargs), None, array)
    return through_source(np.pad, array, pad_width, mode, **kwargs)


_on_diagonal = Operation(np.diag, lambda g, _y, _v, k: np.diagonal(g, k))


def _diag(v: Any, k: int = 0) -> Any:
    v = as_array(v)
    return np.diagonal(v, k) if v.ndim == 2 else _on_diagonal(v, k=k)


@lru_cache(32)
def _small_triangle(rows: int, columns: int, k: int) -> Any:
    return np.tri(rows, columns, k, bool)


def _triangle(is_lower: bool, /, m: Any, k: int = 0) -> Any:
    m = as_array(m)
    rows, columns = m.shape[-2:] if m.ndim > 1 else m.shape * 2
    k = k if is_lower else k - 1
    is_small = rows * columns <= _MOST_CACHED
    below = _small_triangle(rows, columns, int(k)) if is_small else np.tri(rows, columns, k, bool)
    return _where(below, m, 0) if is_lower else _where(below, 0, m)


def _trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None) -> Any:
    a = as_array(a)
    return np.sum(np.diagonal(a, offset_within(offset, a), axis1, axis2), -1, dtype)


RULES: Rules = {
    np.tile: _tile,
    np.repeat: _repeat,
    np.roll: _roll,
    np.pad: _pad,
    np.diag: _diag,
    np.diagflat: lambda v, k=0: _on_diagonal(as_array(v).ravel(), k=k),
    np.tril: partial(_triangle, True),
    np.triu: partial(_triangle, False),
    np.trace: _trace,
    _functions.trace: _trace,
}
