"""Sums a gradient back to the shape of an operand that was broadcast."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._functions.operands import has_loops
from .._functions.parts import from_parts
from .._kernels import handler, sum_kernels
from .._registry import UFUNCS

Shape = tuple[int, ...]

_add = UFUNCS["add"]
_JUST_G = (UFUNCS["add_grad_x1"],)


def unbroadcast(g: ArrayLike, shape: int | Sequence[int]) -> Any:
    target = tuple(map(operator.index, shape if np.iterable(shape) else (shape,)))
    if handle := handler("unbroadcast", g):
        return handle(g, target)
    array = np.asanyarray(g)
    check_broadcasts(target, array.shape)
    if target == array.shape:
        return array.copy()
    total = sum_to_shape(array, target)
    return total.astype(array.dtype, copy=False) if array.dtype.kind in "fc" else total


def shape_of(x: Any) -> Shape:
    """Of an array or a Python number."""
    shape: Shape = getattr(x, "shape", ())
    return shape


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
    """The sums behind `unbroadcast`, for a shape that fits. Floats and parts give float64."""
    if type(g) is not np.ndarray:
        # What is masked adds nothing, and a matrix would insist on two axes.
        g = np.asarray(np.ma.filled(g, 0))
    if g.dtype.kind == "c":
        return from_parts(sum_to_shape(g.real, shape), sum_to_shape(g.imag, shape))
    is_float = g.dtype.kind == "f" and has_loops(g.dtype)
    if is_float:
        # Unlike `add.reduce`, this groups the terms alike on and off the direct path.
        dtype = np.promote_types(g.dtype, np.float32)
        if found := sum_kernels(_JUST_G, (readable(g), 0.0, 0.0), (shape,), dtype):
            return found[0]
    total = _add.reduce(g, grown_axes(g.shape, shape), float if is_float else None, keepdims=True)
    return np.asanyarray(total).reshape(shape)


def without_repeats(x: Any) -> Any:
    """A view that has length one along each axis along which an array is broadcast."""
    if 0 not in x.strides:
        return x
    return x[tuple([slice(None if stride else 1) for stride in x.strides])]


def readable(x: Any) -> Any:
    """The operand, but an array that is unaligned or byte-swapped as a copy that is not."""
    if type(x) is not np.ndarray or (x.dtype.isnative and x.flags.aligned):
        return x
    return np.broadcast_to(without_repeats(x).astype(x.dtype.char), x.shape)
