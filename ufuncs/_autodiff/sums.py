"""Sums a gradient back to the shape of an operand that was broadcast."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._kernels import handler
from .._registry import UFUNCS

Shape = tuple[int, ...]

_add = UFUNCS["add"]

_SLABS = 8
_WORTH_SHORTENING = 8192  # elements


def unbroadcast(g: ArrayLike, shape: int | Sequence[int]) -> Any:
    """The gradient of ``np.broadcast_to``: `g` summed over the axes along which `shape` grew.

    The result is a new array of that shape. Floats keep their dtype, and are summed without drift.
    Masked elements are left out of the sums.

    Examples
    --------
    >>> gradients.unbroadcast(np.ones((2, 3)), (3,))
    array([2., 2., 2.])
    """
    target = tuple(map(operator.index, shape if np.iterable(shape) else (shape,)))
    if handle := handler("unbroadcast", g):
        return handle(g, target)
    array = np.asanyarray(g)
    check_broadcasts(target, array.shape)
    if target == array.shape:
        return array.copy()
    total = sum_to_shape(array, target)
    return total.astype(array.dtype, copy=False) if array.dtype.kind == "f" else total


def broadcasts_to(shape: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    extra = len(whole) - len(shape)
    return extra >= 0 and all(n in (1, m) for n, m in zip(shape, whole[extra:], strict=True))


def check_broadcasts(shape: tuple[int, ...], whole: tuple[int, ...]) -> None:
    if not broadcasts_to(shape, whole):
        raise ValueError(f"shape {shape} does not broadcast to g's shape {whole}")


def grown_axes(whole: tuple[int, ...], shape: tuple[int, ...]) -> tuple[int, ...]:
    extra = len(whole) - len(shape)
    return tuple([k for k, n in enumerate(whole) if k < extra or shape[k - extra] != n])


def sum_to_shape(g: Any, shape: tuple[int, ...]) -> Any:
    """The sums behind `unbroadcast`, for a shape that fits. Floats give float64."""
    if type(g) is not np.ndarray:
        # What is masked adds nothing, and a matrix would insist on two axes.
        g = np.asarray(np.ma.filled(g, 0))
    axes = grown_axes(g.shape, shape)
    # Only a sum along contiguous memory is pairwise; the others add one row after another.
    pairwise = g.flags.c_contiguous and axes == tuple(range(g.ndim - len(axes), g.ndim))
    if not pairwise and g.dtype == np.float64 and g.size > _WORTH_SHORTENING:
        for axis in axes:
            g = _shortened(g, axis)
    total = _add.reduce(g, axes, np.float64 if g.dtype.char in "ef" else None, keepdims=True)
    return np.asanyarray(total).reshape(shape)


def _shortened(g: Any, axis: int) -> Any:
    """An array with the same sum along the axis, by adding its slabs as a tree.

    Slabs are long even where rows are short, and the rounding errors grow only with the depth.
    """
    before = (slice(None),) * axis
    while g.shape[axis] >= _SLABS and g.size > _WORTH_SHORTENING:
        length, extra = divmod(g.shape[axis], _SLABS)
        slabs = g[(*before, slice(extra, None))].reshape(
            *g.shape[:axis], _SLABS, length, *g.shape[axis + 1 :]
        )
        total = _add.reduce(slabs, axis)
        if extra:
            total[(*before, slice(1))] += _add.reduce(
                g[(*before, slice(extra))], axis, keepdims=True
            )
        g = total
    return g
