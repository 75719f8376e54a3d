"""The solvers of `scipy.linalg`. A factor that the solution needed serves its gradient too.

No rule lets SciPy overwrite an argument, which it is free not to do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg

from ..operations import as_array, refuse, value_of
from .linalg_fits import least_squares, pseudoinverse
from .linalg_systems import inverse
from .matrices import adjoint, conj, hermitian_from, identity, triangle
from .systems import System, solution
from .triangular import BLOCK

_TRANSPOSITIONS = {0: 0, "N": 0, 1: 1, "T": 1, 2: 2, "C": 2}
_DEFINITE = ("pos", "positive definite")
_BANDS = {"diagonal": 0, "tridiagonal": 1}


def checked(x: Any, check_finite: bool) -> Any:
    x = as_array(x)
    if check_finite:
        np.asarray_chkfinite(value_of(x))
    return x


def _solution(system: System, a: Any, b: Any, trans: Any) -> Any:
    if trans not in _TRANSPOSITIONS:
        raise ValueError(f"trans={trans!r} is not 0, 1, 2, 'N', 'T' or 'C'")
    if _TRANSPOSITIONS[trans] == 1:
        return conj(solution(system, a, conj(b), is_adjoint=True))
    return solution(system, a, b, is_adjoint=bool(_TRANSPOSITIONS[trans]))


class _Triangular(System):
    reads_all = False

    def __init__(self, lower: bool, has_unit_diagonal: bool) -> None:
        self._lower, self._is_unit = lower, has_unit_diagonal

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        a, lower = adjoint(a) if is_adjoint else a, self._lower != is_adjoint
        return linalg.solve_triangular(a, b, 0, lower, self._is_unit, check_finite=False)

    def gradient(self, a: Any, left: Any, right: Any) -> Any:
        return triangle(super().gradient(a, left, right), self._lower, strict=self._is_unit)


def solve_triangular(
    a: Any,
    b: Any,
    trans: Any = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    system = _Triangular(bool(lower), bool(unit_diagonal))
    return _solution(system, checked(a, check_finite), checked(b, check_finite), trans)


class _CholeskyFactor(System):
    """The upper one. That of a lower one in C's order is then in LAPACK's, and needs no copy."""

    reads_all = False

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        return linalg.cho_solve((a, False), b, check_finite=False)

    def gradient(self, a: Any, left: Any, right: Any) -> Any:
        both, swapped = np.concatenate([left, right], -1), np.concatenate([right, left], -1)
        # It is built as its own adjoint, which has the layout that `a` is likely to have.
        return adjoint(triangle(swapped @ adjoint(triangle(a, False) @ both), lower=True))


def _cho_solve(
    c_and_lower: Any, b: Any, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    factor, lower = checked(c_and_lower[0], check_finite), c_and_lower[1]
    if np.any(lower) != np.all(lower):
        raise refuse("cho_solve has no rule for a mix of upper and lower factors", "use one kind")
    upper = adjoint(factor) if np.any(lower) else factor
    return solution(_CholeskyFactor(), upper, checked(b, check_finite))


def row_order(pivots: Any, count: int) -> Any:
    """For each row of the LU factors, that of the matrix, from LAPACK's list of exchanges."""
    orders = []
    for exchanges in pivots.reshape(-1, pivots.shape[-1]).tolist():
        orders.append(order := list(range(count)))
        for row, other in enumerate(exchanges):
            order[row], order[other] = order[other], order[row]
    return np.reshape(orders, (*pivots.shape[:-1], count))


def in_order(a: Any, rows: Any) -> Any:
    rows = np.broadcast_to(rows, a.shape[:-1])
    return a[*np.indices(rows.shape, sparse=True)[:-1], rows]


class _LuFactors(System):
    def __init__(self, pivots: Any) -> None:
        self._pivots = np.array(pivots)

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        return linalg.lu_solve((a, self._pivots), b, 2 * is_adjoint, check_finite=False)

    def gradient(self, a: Any, left: Any, right: Any) -> Any:
        lower, upper = np.where(identity(a), 1, triangle(a, True)), triangle(a, False)
        left = in_order(left, row_order(self._pivots, a.shape[-2]))
        in_lower, in_upper = left @ adjoint(upper @ right), (adjoint(lower) @ left) @ adjoint(right)
        return np.where(np.tri(a.shape[-1], k=-1, dtype=bool), in_lower, in_upper)


def _lu_solve(
    lu_and_piv: Any, b: Any, trans: int = 0, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    factors, pivots = lu_and_piv
    return _solution(_LuFactors(pivots), as_array(factors), checked(b, check_finite), trans)


class _Banded(System):
    reads_all = False

    def __init__(self, below: int, above: int) -> None:
        self._below, self._above = below, above

    def _rows(self, size: int) -> tuple[Any, Any]:
        """For each element of the bands, its row in the matrix, and whether there is such a row."""
        rows = np.arange(size) + np.arange(-self._above, self._below + 1)[:, None]
        return rows % size, (rows >= 0) & (rows < size)

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        widths = self._below, self._above
        if is_adjoint:
            columns, exists = _Banded(self._above, self._below)._rows(a.shape[-1])
            bands = np.arange(sum(widths), -1, -1)[:, None]
            a, widths = np.where(exists, conj(a)[..., bands, columns], 0), widths[::-1]
        return linalg.solve_banded(widths, a, b, check_finite=False)

    def gradient(self, a: Any, left: Any, right: Any) -> Any:
        rows, exists = self._rows(a.shape[-1])
        return np.where(exists, np.vecdot(right[..., None, :, :], left[..., rows, :]), 0)


def _solve_banded(
    l_and_u: Any,
    ab: Any,
    b: Any,
    overwrite_ab: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    return solution(_Banded(*l_and_u), checked(ab, check_finite), checked(b, check_finite))


class _Factorised(System):
    """A whole matrix. SciPy's own `solve` gets it if it is small, in a stack or ill-conditioned."""

    def __init__(self, structure: str | None) -> None:
        self._structure = structure
        self._is_new = True
        self._factors: Any = None

    def _factorise(self, a: Any) -> None:
        (lange,) = linalg.get_lapack_funcs(["lange"], [a])
        size = lange("1", a)
        if self._structure in _DEFINITE:
            potrf, pocon = linalg.get_lapack_funcs(["potrf", "pocon"], [a])
            factor, failure = potrf(a)
            factors, reciprocal = (factor, False), 0 if failure else pocon(factor, size)[0]
        else:
            getrf, gecon = linalg.get_lapack_funcs(["getrf", "gecon"], [a])
            factor, pivots, failure = getrf(a)
            factors, reciprocal = (factor, pivots), 0 if failure else gecon(factor, size)[0]
        if reciprocal > 2 * np.finfo(factor.dtype).eps:
            self._factors = factors

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        is_first, self._is_new = self._is_new, False
        if is_first and a.ndim == 2 and BLOCK < len(a) == a.shape[1] and a.dtype == b.dtype:
            self._factorise(a)
        if self._factors and self._structure in _DEFINITE:
            return linalg.cho_solve(self._factors, b, check_finite=False)
        if self._factors:
            return linalg.lu_solve(self._factors, b, 2 * is_adjoint, check_finite=False)
        if is_first:  # for its errors and warnings
            a = adjoint(a) if is_adjoint else a
            return linalg.solve(a, b, check_finite=False, assume_a=self._structure)
        return super().solve(a, b, is_adjoint)


def _whole(a: Any, structure: str | None, lower: bool) -> tuple[Any, str | None]:
    """The matrix that SciPy takes `a` for, and what is then still worth assuming of it."""
    if structure in _DEFINITE or structure in ("her", "hermitian"):
        return hermitian_from(a, lower), structure
    if structure in ("sym", "symmetric"):
        return triangle(a, lower) + triangle(a, lower, strict=True).mT, structure
    if structure in ("upper triangular", "lower triangular"):
        return triangle(a, structure.startswith("lower")), None
    if structure in _BANDS:
        rows, columns = np.indices(a.shape[-2:], sparse=True)
        return np.where(abs(rows - columns) <= _BANDS[structure], a, 0), None
    if structure not in (None, "gen", "general", "banded"):
        raise ValueError(f"{structure} is not a recognized matrix structure")
    return a, None


def _solve(
    a: Any,
    b: Any,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
) -> Any:
    a, b = checked(a, check_finite), checked(b, check_finite)
    a, structure = _whole(a if a.ndim > 1 else a.reshape(1, -1), assume_a, lower)
    return _solution(_Factorised(structure), a, b if b.ndim else b[None], int(transposed))


def _inv(
    a: Any,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
) -> Any:
    a, structure = _whole(checked(a, check_finite), assume_a, lower)
    options = {"assume_a": structure} if structure else {}
    return inverse(a, routine=lambda a: linalg.inv(a, check_finite=False, **options))


def _det(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    a = checked(a, check_finite)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        return linalg.det(value_of(a))  # which raises
    return np.linalg.det(a.astype(np.promote_types(a.dtype, float), copy=False))


def _lstsq(
    a: Any,
    b: Any,
    cond: Any = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> Any:
    a, b = as_array(a), as_array(b)
    if a.ndim > 2 or b.ndim > 2 or lapack_driver == "gelsy":
        raise refuse("lstsq has no rule for stacks or for gelsy", "use pinv, or another driver")
    options = {"check_finite": check_finite, "lapack_driver": lapack_driver}
    return least_squares(a, b, linalg.lstsq(value_of(a), value_of(b), cond, **options))


def _pinv(a: Any, *, atol: Any = None, rtol: Any = None, check_finite: bool = True) -> Any:
    a = checked(a, check_finite)
    relative = max(a.shape[-2:]) * np.finfo(a.dtype).eps if rtol is None else rtol
    return pseudoinverse(a, lambda a: linalg.pinv(a, atol=atol, rtol=rtol), relative, atol or 0)


RULES: dict[object, Callable[..., Any]] = {
    linalg.solve: _solve,
    linalg.solve_triangular: solve_triangular,
    linalg.cho_solve: _cho_solve,
    linalg.lu_solve: _lu_solve,
    linalg.solve_banded: _solve_banded,
    linalg.inv: _inv,
    linalg.det: _det,
    linalg.lstsq: _lstsq,
    linalg.pinv: _pinv,
}
