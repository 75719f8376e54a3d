"""Products with a constant sparse matrix."""

import operator
from collections.abc import Callable
from typing import Any

from scipy import sparse

from ..operations import Operation, as_array, is_traced, refuse, value_of
from .matrices import conj

_TRANSPOSED = {sparse.csr_array: sparse.csc_array, sparse.csc_array: sparse.csr_array}


def _gradient(
    g: Any,
    _y: Any,
    _x: Any,
    data: Any,
    indices: Any,
    starts: Any,
    matrix: Any,
    layout: Any,
    shape: Any,
) -> Any:
    return _times(_TRANSPOSED[layout]((conj(data), indices, starts), shape[::-1]), g)


# The arrays of the matrix are operands, so that the tape guards them against later writes.
_product = Operation(
    lambda x, *_, matrix, **__: matrix.pop() @ x, _gradient, None, None, None, selects=True
)


def _times(matrix: Any, x: Any) -> Any:
    if not is_traced(x):
        return matrix @ value_of(x)
    if matrix.ndim == 1:
        return _times(matrix.reshape(1, -1), x)[0]
    matrix = matrix if matrix.format in ("csr", "csc") else matrix.tocsr()
    layout = sparse.csr_array if matrix.format == "csr" else sparse.csc_array
    parts = matrix.data, matrix.indices, matrix.indptr
    return _product(x, *parts, matrix=[matrix], layout=layout, shape=matrix.shape)


def _matmul(a: Any, b: Any, /) -> Any:
    if sparse.issparse(a):
        return _times(a, as_array(b))
    return _times(b.T, as_array(a).T).T if sparse.issparse(b) else a @ b


def _dot(self: Any, other: Any) -> Any:
    other = as_array(other)
    if not other.ndim:
        raise refuse("a sparse matrix cannot hold traced values", "scale its product with a vector")
    return _times(self, other)


RULES: dict[object, Callable[..., Any]] = {
    operator.matmul: _matmul,
    sparse.csr_array.__matmul__: _matmul,
    sparse.csr_array.dot: _dot,
    sparse.csr_matrix.__mul__: _dot,
}
