"""Work on plain triangular matrices, for which NumPy has no routines. BLAS gets it in blocks."""

from typing import Any

import numpy as np

from .matrices import adjoint, folded, hermitian_from

BLOCK = 48
"""Up to this size, a general solver is the quicker."""


def solve(a: Any, b: Any, lower: bool) -> Any:
    """For one matrix, whose other triangle is zero."""
    size = len(a)
    x = np.empty(b.shape, np.result_type(a, b))
    starts = range(0, size, BLOCK)
    for start in starts if lower else reversed(starts):
        own = slice(start, start + BLOCK)
        known = slice(0, start) if lower else slice(start + BLOCK, size)
        x[..., own, :] = np.linalg.solve(
            a[own, own], b[..., own, :] - a[own, known] @ x[..., known, :]
        )
    return x


def hermitian_gradient(g: Any, factor: Any, inverse: Any) -> Any:
    """Twice the gradient in a Hermitian matrix, from `g` in its lower Cholesky factor."""
    return adjoint(inverse) @ hermitian_from(adjoint(factor) @ g, lower=True) @ inverse


def cholesky_gradient(g: Any, factor: Any) -> Any:
    """In the lower triangle. It takes the steps of a blocked factorisation back, at twice that
    one's cost, where the closed form would take twelve times."""
    size = factor.shape[-1]
    twice = np.empty(factor.shape, factor.dtype)
    for start in reversed(range(0, size, BLOCK)):
        own, rest = slice(start, start + BLOCK), slice(start + BLOCK, size)
        block, below = factor[..., own, own], factor[..., rest, own]
        inverse = np.linalg.inv(block)
        column = (g[..., rest, own] - twice[..., rest, rest] @ below) @ inverse
        twice[..., rest, own], twice[..., own, rest] = column, adjoint(column)
        in_block = np.tril(g[..., own, own] - adjoint(column) @ below)
        twice[..., own, own] = hermitian_gradient(in_block, block, inverse)
    for start in range(0, size, BLOCK):
        own = slice(start, start + BLOCK)
        twice[..., own, start + BLOCK :] = 0
        twice[..., own, own] = folded(0.5 * twice[..., own, own], lower=True)
    return twice
