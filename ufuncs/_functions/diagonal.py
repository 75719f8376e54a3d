"""`trace`: NumPy's signature over the gufunc trace_offset."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._kernels import direct_trace, handler
from .._operators.dtypes import ALL, COMPLEX
from .._registry import UFUNCS
from .operands import has_loops, plain

_trace = UFUNCS["trace_offset"]


@direct_trace(_trace)
def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Any = None,
) -> Any:
    """The sum along a diagonal, as `numpy.trace` gives it. Floats are summed in float64.

    Parameters
    ----------
    a : array_like
    offset : int
        How far the diagonal lies above the main one. One beyond the matrix sums to zero.
    axis1, axis2 : int
        The axes of the rows and of the columns. The result has the others.
    dtype : dtype, optional
        To which the elements are cast, and the result's. By default bools and small integers
        widen to 64 bits.
    out : ndarray, optional
        Of the result's shape.

    Examples
    --------
    >>> uf.trace([[1, 2], [3, 4]])
    np.int64(5)
    """
    x = plain(a, ALL + COMPLEX)
    if x is not None:
        # Only the diagonal is ever cast or aligned.
        diagonal = diagonal_of(np.asarray(x), offset, axis1, axis2)
        summed = diagonal.dtype if dtype is None else np.dtype(dtype)
        if has_loops(summed, ALL + COMPLEX):
            if out is None:
                result = _sum(diagonal.astype(summed, copy=False))
                return result if dtype is None else result.astype(summed, copy=False)
            if _takes_sums(out, diagonal.shape[:-1], summed):
                return _sum(diagonal.astype(summed, copy=False), out)
        return np.add.reduce(diagonal, -1, dtype, out)
    if out is None and (handle := handler("trace", a)):
        return handle(a, offset, axis1, axis2, dtype)
    given: dict[str, Any] = {} if out is None else {"out": out}  # Dask's has no `out`
    return np.trace(a, offset, axis1, axis2, dtype, **given)


def offset_within(offset: int, a: Any) -> int:
    """An offset with the same diagonal, small enough for NumPy."""
    reach: int = max(a.shape, default=0)
    return max(-reach, min(operator.index(offset), reach))


def diagonal_of(a: Any, offset: int, axis1: int, axis2: int) -> Any:
    return a.diagonal(offset_within(offset, a), axis1, axis2)


def _takes_sums(out: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> bool:
    """Any other `out` has a say in the dtype of the sums, by NumPy's rules."""
    widens = dtype.kind in "biu" and dtype.itemsize < 8
    return type(out) is np.ndarray and out.shape == shape and out.dtype == dtype and not widens


def _sum(diagonal: Any, out: Any = None) -> Any:
    """As the trace of a matrix whose every row is the diagonal, which takes no memory."""
    diagonal = np.require(diagonal, diagonal.dtype.newbyteorder("="), "A")
    if out is not None and np.may_share_memory(diagonal, out):
        diagonal = diagonal.copy()
    square = (*diagonal.shape, diagonal.shape[-1])
    return _trace(np.broadcast_to(diagonal[..., None, :], square), 0, out)
