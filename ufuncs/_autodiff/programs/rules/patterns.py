"""Elements that are repeated, shifted or padded, and the diagonals and triangles of matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .... import _functions
from ...._functions.diagonal import offset_within
from ..operations import Operation, as_array, is_traced
from . import Rules
from .axes import with_axis
from .gathering import rearranged, taken
from .values import through_source

_COPYING_MODES = ("edge", "wrap", "reflect", "symmetric")


def _tile_backward(g: Any, _y: Any, _a: Any, reps: Any) -> Any:
    shape = (1,) * (g.ndim - _a.ndim) + _a.shape
    counts = (1,) * (g.ndim - len(reps)) + reps
    tiles = g.reshape([n for pair in zip(counts, shape, strict=True) for n in pair])
    return np.sum(tiles, tuple(range(0, tiles.ndim, 2))).reshape(_a.shape)


def _repeat_backward(g: Any, _y: Any, _a: Any, repeats: int, axis: int) -> Any:
    return np.sum(g.reshape(*_a.shape[: axis + 1], repeats, *_a.shape[axis + 1 :]), axis + 1)


_tiled = Operation(np.tile, _tile_backward, selects=True)
_repeated = Operation(np.ndarray.repeat, _repeat_backward, selects=True)
_rolled: Operation = Operation(
    np.roll, lambda g, _y, _a, shift, axis: _rolled(g, shift=-shift, axis=axis)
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


def _pad_backward(g: Any, _y: Any, _a: Any, pad_width: Any, **_: Any) -> Any:
    widths = (pad_width + np.zeros((_a.ndim, 2), np.intp)).tolist()
    return g[tuple([slice(k, k + n) for (k, _), n in zip(widths, _a.shape, strict=True)])]


_padded = Operation(np.pad, _pad_backward)


def _pad(array: Any, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Any:
    array = as_array(array)
    if mode == "constant" and kwargs.keys() <= {"constant_values"}:
        fill = kwargs.get("constant_values", 0)
        if not is_traced(fill) and type(pad_width) is not dict:
            return _padded(array, pad_width=np.array(pad_width), **kwargs)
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


def _triangle(function: Callable[..., Any]) -> Callable[..., Any]:
    operation: Operation = Operation(function, lambda g, _y, _m, k: operation(g, k=k), selects=True)
    return lambda m, k=0: operation(m, k=k)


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
    np.tril: _triangle(np.tril),
    np.triu: _triangle(np.triu),
    np.trace: _trace,
    _functions.trace: _trace,
}
