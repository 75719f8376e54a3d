"""Solutions, inverses and determinants."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..operations import Operation, as_array, is_traced, refuse, value_of
from . import triangular
from .matrices import adjoint, conj, identity, per_matrix
from .systems import System, solution

_GENERAL = System()
_SLOGDET_RESULT: Any = type(np.linalg.slogdet([[1.0]]))
# A matrix of n rows has n**4 elements in its minors.
_MOST_ROWS_FOR_MINORS = 64


class _Triangular(System):
    """A general matrix that happens to be so. NumPy's users have only `solve` for a factor."""

    def __init__(self, lower: bool) -> None:
        self._lower = lower

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        return triangular.solve(adjoint(a) if is_adjoint else a, b, self._lower != is_adjoint)


class _Definite(System):
    """One that happens to be positive definite. NumPy does not hand out LU factors for reuse."""

    def __init__(self, factor: Any) -> None:
        self._factor = factor

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        half = triangular.solve(self._factor, b, lower=True)
        return triangular.solve(adjoint(self._factor), half, lower=False)


def _is_large(a: Any) -> bool:
    """Whether a look at its structure pays. NumPy computes in double precision in any case."""
    return a.ndim == 2 and 2 * triangular.BLOCK < len(a) == a.shape[1] and a.dtype.char in "dD"


def _system(a: Any, b: Any) -> System:
    if not (_is_large(a) and b.ndim and b.shape[-min(b.ndim, 2)] == len(a) and a.diagonal().all()):
        return _GENERAL
    if (lower := triangular.is_lower(a)) or triangular.is_lower(a.T):
        return _Triangular(lower)
    factor = triangular.definite_factor(a)
    return _GENERAL if factor is None else _Definite(factor)


def _solve(a: Any, b: Any) -> Any:
    a, b = as_array(a), as_array(b)
    return solution(_system(value_of(a), b), a, b)


inverse = Operation(
    lambda a, routine: routine(a), lambda g, y, _a, routine: -adjoint(y) @ g @ adjoint(y)
)


def _inv(a: Any) -> Any:
    return inverse(as_array(a), routine=np.linalg.inv)


def _tensorinv(a: Any, ind: int = 2) -> Any:
    a = as_array(a)
    if ind <= 0:
        raise ValueError("Invalid ind argument.")
    matrix = a.reshape(math.prod(a.shape[ind:]), -1)
    return _inv(matrix).reshape(a.shape[ind:] + a.shape[:ind])


def _tensorsolve(a: Any, b: Any, axes: Any = None) -> Any:
    a, b = as_array(a), as_array(b)
    a = a if axes is None else np.moveaxis(a, axes, range(-len(axes), 0))
    shape = a.shape[b.ndim :]
    if a.size != math.prod(shape) ** 2:
        raise np.linalg.LinAlgError("the equations must be as many as the unknowns")
    return _solve(a.reshape(math.prod(shape), -1), np.ravel(b)).reshape(shape)


def _cofactors_by_svd(a: Any) -> Any:
    if not np.isfinite(a).all():
        finite = np.isfinite(a).all((-2, -1), keepdims=True)
        return np.where(finite, _cofactors_by_svd(np.where(finite, a, 0)), np.nan)
    u, s, vh = np.linalg.svd(a)
    others = np.where(identity(a), 1, s[..., None, :]).prod(-1)
    phase = np.linalg.slogdet(u).sign * np.linalg.slogdet(vh).sign
    return per_matrix(phase) * conj((u * others[..., None, :]) @ vh)


def _cofactors_by_minors(a: Any) -> Any:
    size = a.shape[-1]
    if size > _MOST_ROWS_FOR_MINORS:
        raise refuse(
            f"det has no second derivative rule at a nearly singular matrix of {size} rows",
            "use slogdet, at a regular matrix",
        )
    others = np.nonzero(~identity(a))[1].reshape(size, size - 1)
    minors = a[..., others[:, None, :, None], others[None, :, None, :]]
    is_odd = np.indices((size, size)).sum(0) % 2 == 1
    return np.where(is_odd, -1, 1).astype(a.real.dtype) * np.linalg.det(minors)


def _cofactors(a: Any, det: Any) -> Any:
    """The determinant times the inverse is accurate however nearly singular the matrix, since both
    come from one factorisation. But its own derivative is a difference of much larger terms."""
    if is_traced(a):
        limit = np.finfo(a.dtype).eps ** (-1 / 3)
        if not np.all(np.linalg.cond(value_of(a), 1) < limit):
            return _cofactors_by_minors(a)
    elif not np.all((abs(det) >= np.finfo(a.dtype).tiny ** 0.5) & np.isfinite(det)):
        return _cofactors_by_svd(a)
    return per_matrix(det) * np.linalg.inv(a).mT


_det = Operation(
    np.linalg.det, lambda g, y, a: per_matrix(g) * conj(_cofactors(a, y)) if a.size else None
)


def _sign_and_logarithm(a: Any, factor: Any = None) -> Any:
    if factor is None:
        return np.linalg.slogdet(a)
    return _SLOGDET_RESULT(a.dtype.type(1), 2 * np.log(factor.diagonal().real).sum())


def _slogdet_gradient(g: Any, y: Any, a: Any, factor: Any = None) -> Any:
    in_sign, weight = g
    if in_sign is not None:
        turn = 1j * np.imag(in_sign * conj(y[0]))
        weight = turn if weight is None else weight + turn
    if factor is None or is_traced(a):
        return per_matrix(weight) * adjoint(np.linalg.inv(a))
    return weight * triangular.definite_inverse(factor)


_logarithm = Operation(_sign_and_logarithm, _slogdet_gradient)


def _slogdet(a: Any) -> Any:
    a = as_array(a)
    sign, logarithm = _logarithm(
        a, factor=triangular.definite_factor(value_of(a)) if _is_large(a) else None
    )
    is_singular = value_of(sign) == 0
    if is_singular.any():
        # There the slope is infinite, which the tape knows how to deal with in `log`.
        sign, regular = _logarithm(np.where(per_matrix(is_singular), identity(a), a))
        with np.errstate(all="ignore"):
            logarithm = np.where(is_singular, np.log(abs(_det(a))), regular)[()]
        sign = np.where(is_singular, 0, sign)[()]
    return _SLOGDET_RESULT(sign if a.dtype.kind == "c" else value_of(sign).copy(), logarithm)


RULES: dict[object, Callable[..., Any]] = {
    np.linalg.solve: _solve,
    np.linalg.inv: _inv,
    np.linalg.tensorinv: _tensorinv,
    np.linalg.tensorsolve: _tensorsolve,
    np.linalg.det: lambda a: _det(as_array(a)),
    np.linalg.slogdet: _slogdet,
}
