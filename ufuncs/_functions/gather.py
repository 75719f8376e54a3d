"""`take`: NumPy's signature over the gufuncs take_raise, take_wrap and take_clip."""

import math
import operator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from .._kernels import direct_take, handler
from .._operators.dtypes import ALL, COMPLEX
from .._registry import UFUNCS
from .operands import plain

Mode = Literal["raise", "wrap", "clip"]

_GUFUNCS = {mode: UFUNCS[f"take_{mode}"] for mode in ("raise", "wrap", "clip")}

# A table is copied into a handier layout only if it is at most this many times the result.
_MOST_COPIED = 4


@direct_take(_GUFUNCS)
def take(
    a: ArrayLike,
    indices: ArrayLike,
    axis: int | None = None,
    out: Any = None,
    mode: Mode = "raise",
) -> Any:
    """The elements of `a` at `indices` along an axis, as `numpy.take` gives them.

    Parameters
    ----------
    a : array_like
    indices : array_like of int
        Of any shape, which replaces `axis` in the result.
    axis : int, optional
        By default, `a` is read as flat.
    out : ndarray, optional
        Of the result's shape. It may overlap the inputs, and an error leaves it as it was.
    mode : {"raise", "wrap", "clip"}
        Whether an index outside ``[-n, n)`` is an IndexError, every index is taken modulo n, or
        every index is held within ``[0, n - 1]``.

    Examples
    --------
    >>> uf.take([10, 20, 30], [-1, 4], mode="wrap")
    array([30, 20])
    """
    check_mode(mode)
    if handle := handler("take", a, indices):
        result = handle(a, indices, axis, mode)
        return result if out is None else _stored(result, out)
    if type(a) is not np.ndarray:
        if isinstance(a, np.generic) or not hasattr(a, "shape"):
            a = np.asarray(a)
        else:
            return _take_from_duck(a, indices, axis, out, mode)
    result = _gather(a, np.asarray(as_indices(indices)), Lookup.of(a.shape, axis), mode)
    if out is None:
        return result if result.ndim else result[()]
    return _stored(result, out)


def _stored(result: Any, out: Any) -> Any:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    np.copyto(out, np.asarray(result))
    return out


def check_mode(mode: object) -> None:
    if not isinstance(mode, str) or mode not in _GUFUNCS:
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")


class Lookup(NamedTuple):
    """A table's shape around the axis that is indexed."""

    before: tuple[int, ...]
    n: int
    after: tuple[int, ...]

    @classmethod
    def of(cls, shape: tuple[int, ...], axis: int | None) -> "Lookup":
        if axis is None:
            return cls((), math.prod(shape), ())
        shape = shape or (1,)
        axis = normalize_axis_index(operator.index(axis), len(shape))
        return cls(shape[:axis], shape[axis], shape[axis + 1 :])

    def result_shape(self, indices: Any) -> tuple[int, ...]:
        return (*self.before, *indices.shape, *self.after)

    def stacked(self, rows: int) -> tuple[int, ...]:
        """The shape in which the gufuncs see the table or the result."""
        return (*self.before, rows, math.prod(self.after))

    def rows(self, indices: Any, mode: Mode) -> Any:
        """The indices as rows in [0, n), for the takes that the gufuncs do not serve."""
        n = self.n
        if indices.dtype.kind != "O":
            indices = indices.astype(
                np.uint64 if indices.dtype.kind == "u" else np.int64, copy=False
            )
        if indices.size and indices.min() >= 0 and indices.max() < n:
            return np.asanyarray(indices, np.intp)
        if n == 0 and mode != "raise":
            if math.prod(self.result_shape(indices)):
                raise IndexError("cannot do a non-empty take from an empty axis")
            return np.zeros(indices.shape, np.intp)
        if mode == "raise" and 0 not in self.before:
            flat = np.ravel(indices)
            outside = (flat < -n) | (flat >= n)
            if outside.any():
                stray = flat[outside.argmax()]
                raise IndexError(
                    f"index {stray} is out of bounds for axis {len(self.before)} with size {n}"
                )
        rows = np.clip(indices, 0, n - 1) if mode == "clip" else indices % max(n, 1)
        return np.asanyarray(rows, np.intp)

    def run(self, gufunc: np.ufunc, mode: Mode, indices: Any, *operands: Any, **out: Any) -> Any:
        """Calls a take gufunc or its gradient, with the indices last."""
        if indices.dtype.kind == "O" or 0 in self.stacked(self.n):
            indices = self.rows(indices, mode)
        try:
            return gufunc(*operands, indices.reshape(-1), **out)
        except IndexError as error:
            raise IndexError(str(error).replace("an axis", f"axis {len(self.before)}")) from None


def as_indices(given: Any) -> Any:
    """An array of integers or bools; of Python ints where no dtype holds them all."""
    indices = np.asanyarray(given)
    if indices.dtype.kind in "biu":
        return indices
    if not hasattr(given, "dtype"):
        exact = np.asarray(given, object)
        if all(isinstance(index, int | np.integer) for index in exact.flat):
            return np.asarray(np.frompyfunc(int, 1, 1)(exact), object)
    raise TypeError(f"indices must be integers, not {indices.dtype}")


def _gather(a: Any, indices: Any, lookup: Lookup, mode: Mode) -> Any:
    shape, stacked = lookup.result_shape(indices), lookup.stacked(lookup.n)
    may_copy = a.size <= _MOST_COPIED * math.prod(shape)
    if plain(a, ALL + COMPLEX) is not None and a.dtype.isnative and a.flags.aligned:
        try:
            table = a.reshape(stacked, copy=None if may_copy else False)
        except ValueError:
            pass
        else:
            result = np.empty(shape, a.dtype)
            rows = result.reshape(lookup.stacked(indices.size))
            lookup.run(_GUFUNCS[mode], mode, indices, table, out=rows)
            return result

    rows = lookup.rows(indices, mode).reshape(-1)
    if 0 in shape:
        return np.empty(shape, a.dtype)
    if may_copy or (a.flags.c_contiguous and a.flags.aligned):
        return np.take(a.reshape(stacked), rows, -2).reshape(shape)
    # NumPy's function would copy the whole table, and its indexing does not.
    flat = a.ndim != len(lookup.before) + 1 + len(lookup.after)
    key = np.unravel_index(rows, a.shape) if flat else (*(slice(None) for _ in lookup.before), rows)
    return np.ascontiguousarray(a[key]).reshape(shape)


def _take_from_duck(a: Any, indices: Any, axis: int | None, out: Any, mode: Mode) -> Any:
    """Not every library knows the modes or a flat take, so they are resolved first."""
    indices = Lookup.of(a.shape, axis).rows(as_indices(indices), mode)[()]
    if axis is None and not isinstance(a, np.ndarray):
        a, axis = a if len(a.shape) == 1 else np.ravel(a), 0
    return np.take(a, indices, axis) if out is None else np.take(a, indices, axis, out)
