"""Work on plain triangular matrices, for which NumPy has no routines. BLAS gets it in blocks."""

from typing import Any

import numpy as np

from .matrices import adjoint, halved_triangle, hermitian_from

BLOCK = 48
"""Up to this size, a general solver is the quicker."""
# With a smaller pivot, of the largest, a matrix may be singular, and LU must have its say.
_LEAST_PIVOT = 1e-6


def _blocks(size: int) -> list[slice]:
    width = BLOCK if size < 16 * BLOCK else 2 * BLOCK
    return [slice(start, start + width) for start in range(0, size, width)]


def is_lower(a: Any) -> bool:
    return not a[0, 1:].any() and not np.any(a, where=~np.tri(len(a), dtype=bool))


def definite_factor(a: Any) -> Any:
    """The lower Cholesky factor of a matrix that happens to have a sound one, or else None."""
    mirrored = adjoint(a)
    if not np.array_equal(a[0], mirrored[0]) or not np.array_equal(a, mirrored):
        return None
    try:
        factor = np.linalg.cholesky(a)
    except np.linalg.LinAlgError:
        return None
    pivots = factor.diagonal().real
    return factor if pivots.min() > _LEAST_PIVOT * pivots.max() else None


def solve(a: Any, b: Any, lower: bool) -> Any:
    """For one matrix, whose other triangle is zero."""
    x = np.empty(b.shape, np.result_type(a, b))
    for own in _blocks(len(a))[:: 1 if lower else -1]:
        known = slice(own.start) if lower else slice(own.stop, None)
        rest = b[..., own, :] - a[own, known] @ x[..., known, :]
        x[..., own, :] = np.linalg.solve(a[own, own], rest)
    return x


def in_closed_form(g: Any, factor: Any, inverse: Any) -> Any:
    """Twice the gradient in a Hermitian matrix, from `g` in its lower Cholesky factor."""
    return adjoint(inverse) @ hermitian_from(adjoint(factor) @ g, lower=True) @ inverse


def _by_blocks(g: Any, factor: Any) -> Any:
    """The same, by taking the steps of a blocked factorisation back, for a ninth of the work."""
    twice = np.empty(factor.shape, factor.dtype)
    for own in reversed(_blocks(factor.shape[-1])):
        rest = slice(own.stop, None)
        block, below = factor[..., own, own], factor[..., rest, own]
        inverse = np.linalg.inv(block)
        column = (g[..., rest, own] - twice[..., rest, rest] @ below) @ inverse
        twice[..., rest, own], twice[..., own, rest] = column, adjoint(column)
        in_block = np.tril(g[..., own, own] - adjoint(column) @ below)
        twice[..., own, own] = in_closed_form(in_block, block, inverse)
    return twice


def cholesky_gradient(g: Any, factor: Any) -> Any:
    """In the lower triangle of the matrix."""
    gradient = _by_blocks(g, factor)
    for own in _blocks(factor.shape[-1]):
        gradient[..., own, own.stop :] = 0
        gradient[..., own, own] = halved_triangle(gradient[..., own, own], lower=True)
    return gradient


def definite_inverse(factor: Any) -> Any:
    """Of the matrix with this factor: it is the gradient of the logarithm of the determinant."""
    return _by_blocks(np.diag(1 / factor.diagonal()), factor)
