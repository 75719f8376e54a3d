"""The factorisations, matrix functions and special matrices of `scipy.linalg`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg

from ..operations import Operation, as_array, number, refuse, traceable, value_of
from .linalg_factors import qr
from .linalg_norms import norm
from .linalg_spectra import eigh, svd
from .matrices import adjoint, conj, identity, triangle
from .scipy_systems import checked, in_order, row_order, solve_triangular


def _cholesky(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """By NumPy's LAPACK: the idle threads of SciPy's would hold up the products that follow."""
    a = checked(a, check_finite)
    return np.linalg.cholesky(a if a.ndim > 1 else a.reshape(1, -1), upper=not lower)


def _cho_factor(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """The other triangle, which SciPy leaves undefined, is zero."""
    factor = _cholesky(a, lower, check_finite=check_finite)
    return factor, lower if factor.ndim == 2 else np.full(factor.shape[:-2], lower)


def _lu_gradient(g: Any, y: Any, _a: Any, check_finite: bool) -> Any:
    (in_factors, _), (factors, pivots) = g, y
    if _a.shape[-2] != _a.shape[-1] or not np.diagonal(value_of(factors), 0, -2, -1).all():
        raise refuse("lu_factor has a derivative rule only for square matrices that are regular")
    lower = adjoint(np.where(identity(factors), 1, triangle(factors, True)))
    upper = triangle(factors, False)
    is_below = np.tri(_a.shape[-1], k=-1, dtype=bool)
    in_lower, in_upper = np.where(is_below, in_factors, 0), np.where(is_below, 0, in_factors)
    middle = np.where(is_below, lower @ in_lower, in_upper @ adjoint(upper))
    middle = solve_triangular(lower, middle, unit_diagonal=True, check_finite=False)
    gradient = adjoint(solve_triangular(upper, adjoint(middle), check_finite=False))
    return in_order(gradient, np.argsort(row_order(pivots, _a.shape[-2])))


_lu = Operation(lambda a, **options: tuple(linalg.lu_factor(a, **options)), _lu_gradient)


def _lu_factor(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    return _lu(as_array(a), check_finite=check_finite)


def _eigh(
    a: Any,
    b: Any = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Any = None,
    subset_by_value: Any = None,
    driver: str | None = None,
) -> Any:
    matrices = [checked(x, check_finite) for x in (a, b) if x is not None]
    if type != 1 or subset_by_value is not None:
        raise refuse("eigh has no rule for type 2 or 3, or subset_by_value", "use subset_by_index")
    chosen = slice(None)
    if subset_by_index is not None:
        chosen = slice(int(subset_by_index[0]), int(subset_by_index[1]) + 1)

    def routine(*plain: Any) -> Any:
        found = linalg.eigh(*plain, lower=lower, subset_by_index=subset_by_index, driver=driver)
        if subset_by_index is None:
            return tuple(found)
        # The derivative needs all vectors, and the chosen ones keep the signs that they were given.
        values, vectors = linalg.eigh(*plain, lower=lower)
        values[..., chosen], vectors[..., chosen] = found
        return values, vectors

    values, vectors = eigh(*matrices, routine=routine, lower=lower, shows_vectors=not eigvals_only)
    return values[..., chosen] if eigvals_only else (values[..., chosen], vectors[..., chosen])


def _eigvalsh(a: Any, b: Any = None, **keywords: Any) -> Any:
    return _eigh(a, b, eigvals_only=True, **keywords)


def _svd(
    a: Any,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    def routine(a: Any) -> Any:
        is_full = full_matrices and compute_uv
        return tuple(linalg.svd(a, is_full, check_finite=check_finite, lapack_driver=lapack_driver))

    result = svd(as_array(a), routine=routine, shows_vectors=compute_uv)
    return result if compute_uv else result[1]


def _svdvals(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    return _svd(a, compute_uv=False, check_finite=check_finite)


def _qr(
    a: Any,
    overwrite_a: bool = False,
    lwork: Any = None,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> Any:
    if pivoting or mode == "raw":
        raise refuse("qr has no derivative rule with pivoting or mode='raw'", "do without")
    options = {"mode": "full" if mode == "r" else mode, "check_finite": check_finite}
    result = qr(as_array(a), routine=lambda a: tuple(linalg.qr(a, lwork=lwork, **options)))
    return result[1:] if mode == "r" else result


def _norm(
    a: Any, ord: Any = None, axis: Any = None, keepdims: bool = False, check_finite: bool = True
) -> Any:
    a = checked(a, check_finite)
    result = norm(a, ord, axis, keepdims)
    is_by_blas = a.ndim == 1 and a.size and ord in (None, 2) and axis is None and not keepdims
    return number(result) if is_by_blas else result


def _expm_gradient(g: Any, _y: Any, a: Any) -> Any:
    """A corner of the exponential of a triangular matrix of blocks."""
    size, a = a.shape[-1], adjoint(a)
    # A large corner would add squarings, and with them errors. The result is linear in it.
    largest = np.max(abs(value_of(g)), (-2, -1), keepdims=True, initial=0)
    scale = np.ldexp(np.ones_like(largest), np.frexp(largest)[1] - 1)
    is_finite = np.isfinite(largest)
    corner = g / scale if is_finite.all() else np.where(is_finite, g / scale, 0)
    rows = [np.concatenate(row, -1) for row in ([a, corner], [np.zeros(a.shape, a.dtype), a])]
    return _expm(np.concatenate(rows, -2))[..., :size, size:] * np.where(is_finite, scale, np.nan)


_expm: Operation = Operation(linalg.expm, _expm_gradient)


def _exponential(A: Any) -> Any:
    a = as_array(A)
    return _expm(a.reshape(1, 1) if a.ndim < 2 and a.size == 1 else a)


def _block_diag(*arrs: Any) -> Any:
    blocks = [x if x.ndim > 1 else x.reshape(1, x.size) for x in map(as_array, arrs)]
    stack = np.broadcast_shapes(*[x.shape[:-2] for x in blocks])
    corners = np.cumsum([(0, 0), *[x.shape[-2:] for x in blocks]], 0).tolist()
    whole = traceable(np.zeros((*stack, *corners[-1]), np.result_type(*blocks)))
    for block, (top, left), (bottom, right) in zip(blocks, corners, corners[1:], strict=False):
        whole[..., top:bottom, left:right] = block
    return whole


def _joined(*vectors: Any) -> Any:
    stack = np.broadcast_shapes(*[x.shape[:-1] for x in vectors])
    return np.concatenate([np.broadcast_to(x, stack + x.shape[-1:]) for x in vectors], -1)


def _vector(x: Any) -> Any:
    x = as_array(x)
    return x if x.ndim else x[None]


def _toeplitz(c: Any, r: Any = None) -> Any:
    column = _vector(c)
    row = conj(column) if r is None else _vector(r)
    i, j = np.ogrid[: column.shape[-1], : row.shape[-1]]
    return _joined(row[..., :0:-1], column)[..., i - j + row.shape[-1] - 1]


def _hankel(c: Any, r: Any = None) -> Any:
    column = _vector(c)
    row = np.zeros(column.shape, column.dtype) if r is None else _vector(r)
    if max(column.ndim, row.ndim) > 1:
        raise refuse("hankel has no derivative rule for a stack", "pass vectors")
    i, j = np.ogrid[: len(column), : len(row)]
    return _joined(column, row[1:])[i + j]


def _circulant(c: Any) -> Any:
    column = _vector(c)
    positions = np.arange(column.shape[-1])
    return column[..., positions[:, None] - positions]


RULES: dict[object, Callable[..., Any]] = {
    linalg.cholesky: _cholesky,
    linalg.cho_factor: _cho_factor,
    linalg.lu_factor: _lu_factor,
    linalg.eigh: _eigh,
    linalg.eigvalsh: _eigvalsh,
    linalg.svd: _svd,
    linalg.svdvals: _svdvals,
    linalg.qr: _qr,
    linalg.norm: _norm,
    linalg.expm: _exponential,
    linalg.block_diag: _block_diag,
    linalg.toeplitz: _toeplitz,
    linalg.hankel: _hankel,
    linalg.circulant: _circulant,
}
