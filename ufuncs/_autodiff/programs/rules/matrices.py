"""What the rules of linear algebra share. All of it works on tracers and on plain arrays."""

from typing import Any

import numpy as np

from ..operations import is_traced


def conj(x: Any) -> Any:
    """Without a copy of a real array."""
    return np.conjugate(x) if x.dtype.kind == "c" else x


def adjoint(a: Any) -> Any:
    return conj(a).mT


def times(a: Any, b: Any) -> Any:
    """The product of matrices, of which `matmul` is slow on a column times a row."""
    return a * b if a.shape[-1] == 1 else a @ b


def diagonal(a: Any) -> Any:
    return np.diagonal(a, 0, -2, -1)


def identity(a: Any) -> Any:
    """The mask of the diagonal."""
    return np.eye(*a.shape[-2:], dtype=bool)


def triangle(a: Any, lower: bool, strict: bool = False) -> Any:
    rows, columns = a.shape[-2:]
    if lower:
        return np.where(np.tri(rows, columns, -strict, bool), a, 0)
    return np.where(np.tri(rows, columns, strict - 1, bool), 0, a)


def halved_triangle(a: Any, lower: bool) -> Any:
    """A triangle with half of the diagonal."""
    return triangle(np.where(identity(a), 0.5 * a, a), lower)


def hermitian_from(a: Any, lower: bool) -> Any:
    """The matrix that LAPACK takes a triangle for."""
    half = halved_triangle(a, lower)
    return half + adjoint(half)


def folded(g: Any, lower: bool) -> Any:
    """The gradient in a triangle, from that in the Hermitian matrix which it stands for."""
    return halved_triangle(g + adjoint(g), lower)


def per_matrix(x: Any) -> Any:
    """A number for each matrix of a stack, ready to broadcast against the stack."""
    return x[..., None, None] if np.ndim(x) else x


def is_used(g: Any) -> bool:
    """Whether anything depends on the elements that have this gradient.

    A traced gradient does not tell. But the tape has then sent NaN back from all that counts, and
    through every operation that `selects`, so this question has been asked already.
    """
    return g is not None and not is_traced(g) and bool(np.any(g != 0))
