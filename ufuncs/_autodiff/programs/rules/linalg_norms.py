"""Norms, whose gradient at 0 is 0."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ...._registry import UFUNCS
from ..equalities import require_steady
from ..operations import Operation, as_array, is_traced, value_of

_FROBENIUS = ("f", "fro")


def check_origin(x: Any) -> None:
    """For the elements of vectors whose length is 0. The Hessian of its square would read 0."""
    require_steady(
        x,
        "a norm or a distance of 0 has no second derivative",
        "write its square as a sum of squares",
    )


def _power_norm(x: Any, power: Any, axes: tuple[int, ...], keepdims: bool) -> Any:
    if power == 2 and len(axes) == x.ndim:
        return np.linalg.norm(x, None, None, keepdims)
    if power != 2 or x.dtype.kind == "c":
        return np.linalg.vector_norm(x, axis=axes, keepdims=keepdims, ord=power)
    # NumPy is slow on short rows.
    return np.sqrt(UFUNCS["add"].reduce(UFUNCS["square"](x), axes, keepdims=keepdims))


def _power_gradient(g: Any, y: Any, x: Any, power: Any, axes: Any, keepdims: bool) -> Any:
    if not keepdims and len(axes) < x.ndim:
        g, y = np.expand_dims(g, axes), np.expand_dims(y, axes)
    is_zero = value_of(y) == 0
    if is_zero.any():
        if is_traced(x):
            check_origin(x[np.broadcast_to(is_zero, x.shape)])
        g, y = np.where(is_zero, 0, g), np.where(is_zero, 1, y)
    if power == 2:
        return x * (g / y)
    size = abs(x)
    direction = x / np.where(value_of(x) == 0, 1, size) if x.dtype.kind == "c" else np.sign(x)
    return g * direction * (size / y) ** (power - 1)


_of_powers = Operation(_power_norm, _power_gradient, spreads_nan=True)


def _vector_norm(x: Any, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Any:
    x = as_array(x)
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    if isinstance(ord, str) or ord == 0 or not x.size:
        return np.linalg.vector_norm(value_of(x), axis=axis, keepdims=keepdims, ord=ord)
    if ord in (1, np.inf, -np.inf):
        reduce = np.sum if ord == 1 else np.max if ord > 0 else np.min
        return reduce(abs(x), axes, keepdims=keepdims)
    return _of_powers(x, power=2 if ord is None else ord, axes=axes, keepdims=keepdims)


def _of_matrices(x: Any, ord: Any) -> Any:
    if ord is None or ord in _FROBENIUS:
        return _vector_norm(x, axis=(-2, -1))
    if ord == "nuc":
        return np.sum(np.linalg.svdvals(x), -1)
    if ord not in (1, -1, 2, -2, np.inf, -np.inf):
        raise ValueError("Invalid norm order for matrices.")
    sizes = np.linalg.svdvals(x) if abs(ord) == 2 else np.sum(abs(x), -2 if abs(ord) == 1 else -1)
    return np.max(sizes, -1) if ord > 0 else np.min(sizes, -1)


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = as_array(x)
    if axis is None and ord is None:
        return _vector_norm(x, keepdims=keepdims)
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    if len(axes) == 1:
        return _vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2 or not x.size:
        return np.linalg.norm(value_of(x), ord, axis, keepdims)
    result = _of_matrices(np.moveaxis(x, axes, (-2, -1)), ord)
    return np.expand_dims(result, axes) if keepdims else result


def _cond(x: Any, p: Any = None) -> Any:
    x = as_array(x)
    if p is None or p in (2, -2):
        s = np.linalg.svdvals(x)
        with np.errstate(all="ignore"):
            return s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
    return _of_matrices(x, p) * _of_matrices(np.linalg.inv(x), p)


RULES: dict[object, Callable[..., Any]] = {
    np.linalg.norm: norm,
    np.linalg.vector_norm: _vector_norm,
    np.linalg.matrix_norm: lambda x, /, *, keepdims=False, ord="fro": norm(
        x, ord, (-2, -1), keepdims
    ),
    np.linalg.cond: _cond,
}
