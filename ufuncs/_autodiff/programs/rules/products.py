"""Products of vectors, matrices and tensors, which all come down to `matmul`."""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ..operations import Operation, as_array, value_of
from .matrices import conj, times


def _rows(stack: Any) -> Any:
    """All rows of a stack, as one matrix."""
    *others, width = stack.shape
    return stack.reshape(math.prod(others), width)


def _product(a: Any, b: Any) -> Any:
    # NumPy would call BLAS once for each matrix of the stack.
    if a.ndim > 2 and 0 < b.ndim <= 2 and a.flags.c_contiguous and a.shape[-1] == len(b):
        return (_rows(a) @ b).reshape(a.shape[:-1] + b.shape[1:])
    return a @ b


def _for_blas(g: Any) -> Any:
    """The gradient of a sum is a broadcast number, which would take NumPy's slow loop."""
    return g.copy() if type(g) is np.ndarray and 0 in g.strides else g


def _left_gradient(g: Any, _y: Any, _a: Any, b: Any) -> Any:
    b = conj(b)
    if b.ndim == 1:
        return g * b if _a.ndim == 1 else g[..., None] * b
    g = _for_blas(g)
    if b.ndim == 2:
        return g @ b.T if g.ndim <= 2 else (_rows(g) @ b.T).reshape(_a.shape)
    if _a.ndim == 1:
        return (b @ g[..., None])[..., 0]
    if _a.ndim == 2 and b.shape[-1] < min(_a.shape):
        # Copies of these thin matrices are smaller than a gradient for each of them.
        return _rows(g.mT).T @ _rows(b.mT)
    return times(g, b.mT)


def _right_gradient(g: Any, _y: Any, a: Any, _b: Any) -> Any:
    a = conj(a)
    if a.ndim == 1:
        return g * a if _b.ndim == 1 else a[:, None] * g[..., None, :]
    g = _for_blas(g)
    if _b.ndim == 1:
        return g @ a if a.ndim == 2 else g.reshape(-1) @ _rows(a)
    if _b.ndim == 2 and a.ndim > 2:
        return _rows(a).T @ _rows(g)
    return times(a.mT, g)


matrix_product = Operation(_product, _left_gradient, _right_gradient, spreads_nan=True)


def matmul(x1: Any, x2: Any, /, *, dtype: Any = None) -> Any:
    a, b = as_array(x1), as_array(x2)
    if dtype is not None:
        a, b = (x.astype(dtype, casting="same_kind", copy=False) for x in (a, b))
    return matrix_product(a, b) if a.ndim and b.ndim else np.matmul(value_of(a), value_of(b))


def _dot(a: Any, b: Any) -> Any:
    a, b = as_array(a), as_array(b)
    if not a.ndim or not b.ndim:
        return a * b
    return matrix_product(a, b) if b.ndim <= 2 else _tensordot(a, b, (-1, -2))


def _tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = as_array(a), as_array(b)
    of_a, of_b = axes if np.iterable(axes) else (range(-axes, 0), range(axes))
    of_a, of_b = normalize_axis_tuple(of_a, a.ndim), normalize_axis_tuple(of_b, b.ndim)
    summed = [a.shape[k] for k in of_a]
    if summed != [b.shape[k] for k in of_b]:
        raise ValueError("shape-mismatch for sum")
    left = np.transpose(a, [*(k for k in range(a.ndim) if k not in of_a), *of_a])
    right = np.transpose(b, [*of_b, *(k for k in range(b.ndim) if k not in of_b)])
    rows, columns = left.shape[: a.ndim - len(summed)], right.shape[len(summed) :]
    left = left.reshape(math.prod(rows), math.prod(summed))
    right = right.reshape(math.prod(summed), math.prod(columns))
    return matrix_product(left, right).reshape(rows + columns)


def _vdot(a: Any, b: Any, /) -> Any:
    return matrix_product(conj(np.ravel(as_array(a))), np.ravel(as_array(b)))


def _inner(a: Any, b: Any, /) -> Any:
    a, b = as_array(a), as_array(b)
    return _dot(a, b.mT if a.ndim and b.ndim > 1 else b)


def _outer(a: Any, b: Any) -> Any:
    return np.ravel(as_array(a))[:, None] * np.ravel(as_array(b))


_vecdot = Operation(
    np.vecdot,
    lambda g, _y, _a, b: conj(g)[..., None] * b,
    lambda g, _y, a, _b: g[..., None] * a,
    spreads_nan=True,
)


def _vecdot_along(x1: Any, x2: Any, /, *, axis: int = -1, keepdims: bool = False) -> Any:
    a, b = as_array(x1), as_array(x2)
    if axis != -1:
        a, b = np.moveaxis(a, axis, -1), np.moveaxis(b, axis, -1)
    return np.expand_dims(_vecdot(a, b), axis) if keepdims else _vecdot(a, b)


def _matvec(x1: Any, x2: Any, /) -> Any:
    matrix, vector = as_array(x1), as_array(x2)
    if matrix.ndim < 2 or not vector.ndim:
        return np.matvec(value_of(matrix), value_of(vector))  # which raises
    if matrix.ndim == 2:
        return matrix_product(vector, matrix.T)
    return matrix_product(matrix, vector[..., None])[..., 0]


def _vecmat(x1: Any, x2: Any, /) -> Any:
    return _matvec(as_array(x2).mT, conj(as_array(x1)))


def _kron(a: Any, b: Any) -> Any:
    a, b = as_array(a), as_array(b)
    ndim = max(a.ndim, b.ndim)
    if not ndim:
        return a * b
    outer, inner = ((1,) * (ndim - x.ndim) + x.shape for x in (a, b))
    blocks = a.reshape([k for n in outer for k in (n, 1)])
    blocks = blocks * b.reshape([k for n in inner for k in (1, n)])
    return blocks.reshape(tuple(map(operator.mul, outer, inner)))


def _cross_gradient(u: Any, v: Any, length: int) -> Any:
    """A vector of two has a third element that is zero."""
    u, v = (
        x if x.shape[-1] == 3 else np.concatenate([x, np.zeros((*x.shape[:-1], 1), x.dtype)], -1)
        for x in (u, v)
    )
    return _cross(u, v)[..., :length]


def _as_vectors(g: Any, a: Any, b: Any) -> Any:
    """The product of two vectors of two is the third element alone."""
    return np.where([False, False, True], g[..., None], 0) if a.shape[-1] + b.shape[-1] == 4 else g


_cross: Operation = Operation(
    np.cross,
    lambda g, _y, _a, b: _cross_gradient(conj(b), _as_vectors(g, _a, b), _a.shape[-1]),
    lambda g, _y, a, _b: _cross_gradient(_as_vectors(g, a, _b), conj(a), _b.shape[-1]),
    spreads_nan=True,
)


def _cross_along(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Any:
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = np.moveaxis(as_array(a), axisa, -1), np.moveaxis(as_array(b), axisb, -1)
    result = _cross(a, b)
    return np.moveaxis(result, -1, axisc) if 3 in (a.shape[-1], b.shape[-1]) else result


def _multi_dot(arrays: Any) -> Any:
    factors = list(map(as_array, arrays))
    if len(factors) == 2:
        return _dot(*factors)
    if len(factors) < 2 or any(x.ndim != 2 for x in factors[1:-1]):
        return np.linalg.multi_dot(list(map(value_of, factors)))  # which raises
    first, last = factors[0], factors[-1]
    if not {first.ndim, last.ndim} <= {1, 2}:
        raise np.linalg.LinAlgError("the first and the last array must be vectors or matrices")
    sides = [math.prod(first.shape[:-1]), *map(len, factors[1:]), math.prod(last.shape[1:])]

    @cache
    def cheapest(start: int, stop: int) -> tuple[int, int]:
        """The multiplications that these factors need, and where their last product falls."""
        ends = sides[start] * sides[stop]
        costs = [
            (cheapest(start, k)[0] + cheapest(k, stop)[0] + ends * sides[k], k)
            for k in range(start + 1, stop)
        ]
        return min(costs, default=(0, start))

    def product(start: int, stop: int) -> Any:
        if stop - start == 1:
            return factors[start]
        _, split = cheapest(start, stop)
        return matrix_product(product(start, split), product(split, stop))

    return product(0, len(factors))


def _matrix_power(a: Any, n: Any) -> Any:
    a = as_array(a)
    unit = np.linalg.matrix_power(value_of(a), 0)  # which checks the shape
    exponent = operator.index(n)
    if exponent == 0:
        return unit
    square, result = a if exponent > 0 else np.linalg.inv(a), None
    for position, bit in enumerate(reversed(f"{abs(exponent):b}")):
        square = matrix_product(square, square) if position else square
        if bit == "1":
            result = square if result is None else matrix_product(result, square)
    return result


RULES: dict[object, Callable[..., Any]] = {
    np.matmul: matmul,
    np.linalg.matmul: matmul,
    np.dot: _dot,
    np.vdot: _vdot,
    np.inner: _inner,
    np.outer: _outer,
    np.vecdot: _vecdot_along,
    np.linalg.vecdot: _vecdot_along,
    np.matvec: _matvec,
    np.vecmat: _vecmat,
    np.tensordot: _tensordot,
    np.linalg.tensordot: _tensordot,
    np.kron: _kron,
    np.cross: _cross_along,
    np.linalg.multi_dot: _multi_dot,
    np.linalg.matrix_power: _matrix_power,
}
