"""Least squares and the pseudoinverse. At a deficient rank, a step is taken to keep that rank."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..operations import Operation, as_array, constant_result, value_of
from .linalg_spectra import private_svd
from .matrices import adjoint, conj, hermitian_from


def _pseudoinverse_gradient(g: Any, p: Any, a: Any, routine: Any) -> Any:
    if a.shape[-2] > a.shape[-1]:  # so that no product has the longer side twice
        return adjoint(_pseudoinverse_gradient(adjoint(g), adjoint(p), adjoint(a), routine))
    ph, gh = adjoint(p), adjoint(g)
    beside_columns, beside_rows = (gh @ p) @ ph, (ph @ p) @ gh
    beside_columns = beside_columns - (a @ p) @ beside_columns
    beside_rows = beside_rows - (beside_rows @ p) @ a
    return beside_columns + beside_rows - (ph @ g) @ ph


_of_constant_rank = Operation(lambda a, routine: routine(a), _pseudoinverse_gradient)


def _cuts_off(s: Any, is_kept: Any) -> bool:
    """Whether a singular value is left out that is more than a rounded zero."""
    largest_dropped = np.max(s, -1, initial=0, where=~is_kept)
    least_kept = np.min(s, -1, initial=np.inf, where=is_kept)
    return bool(np.any(largest_dropped > np.finfo(s.dtype).eps ** 0.5 * least_kept))


def _truncated_inverse(a: Any, is_kept: Any) -> Any:
    rank = is_kept.sum(-1).max()
    u, s, vh = private_svd(a)
    u, s, vh, is_kept = u[..., :rank], s[..., :rank], vh[..., :rank, :], is_kept[..., :rank]
    weights = np.where(is_kept, 1 / np.where(is_kept, s, 1), 0)
    return (adjoint(vh) * weights[..., None, :]) @ adjoint(u)


def pseudoinverse(a: Any, routine: Callable[[Any], Any], rtol: Any, atol: Any = 0) -> Any:
    """`routine` leaves out the singular values that these tolerances do."""
    s = np.linalg.svdvals(value_of(a))
    is_kept = s > atol + np.asarray(rtol)[..., None] * s[..., :1]
    return (
        _truncated_inverse(a, is_kept)
        if _cuts_off(s, is_kept)
        else _of_constant_rank(a, routine=routine)
    )


def _pinv(a: Any, rcond: Any = None, hermitian: bool = False, **keywords: Any) -> Any:
    a = as_array(a)
    routine = partial(np.linalg.pinv, rcond=rcond, hermitian=hermitian, **keywords)
    rtol = keywords.get("rtol", 1e-15) if rcond is None else rcond
    rtol = max(a.shape[-2:]) * np.finfo(a.dtype).eps if rtol is None else rtol
    return pseudoinverse(hermitian_from(a, lower=True) if hermitian else a, routine, rtol)


def _fit_gradients(g: Any, wanted: Any, x: Any, a: Any, b: Any, found: Any, rtol: float) -> Any:
    p = np.linalg.pinv(a, rtol)
    in_b = adjoint(p) @ g
    if not wanted[0]:
        return None, in_b
    in_a = (b - a @ x) @ adjoint(p @ in_b) - in_b @ adjoint(x)
    return in_a + (adjoint(p) @ x) @ adjoint(g - p @ (a @ g)), in_b


_fit = Operation(lambda a, b, found, rtol: found.pop(), together=_fit_gradients)


def _singular_gradient(g: Any, _s: Any, a: Any, found: Any) -> Any:
    u, _, vh = private_svd(a)
    return (u * g) @ vh


_singular_values = Operation(lambda a, found: found.pop(), _singular_gradient)


def least_squares(a: Any, b: Any, results: Any) -> tuple[Any, Any, Any, Any]:
    """Gives derivatives to the results of `lstsq`, which cost nothing unless they are used."""
    x, residues, rank, s = results
    columns = b[:, None] if b.ndim == 1 else b
    is_kept = np.arange(len(s)) < rank
    if _cuts_off(s, is_kept):
        fit = _truncated_inverse(a, is_kept) @ columns
    else:
        rtol = 0.0 if is_kept.all() else float(s[rank - 1] / s[0] / 2 if rank else 1)
        fit = _fit(a, columns, found=[x.reshape(len(x), columns.shape[1])], rtol=rtol)
    if np.size(residues):
        misfit = columns - a @ fit
        residues = np.sum(np.real(misfit * conj(misfit)), 0).reshape(np.shape(residues))[()]
    return fit.reshape(x.shape), residues, rank, _singular_values(a, found=[s])


def _lstsq(a: Any, b: Any, rcond: Any = None) -> Any:
    a, b = as_array(a), as_array(b)
    return least_squares(a, b, np.linalg.lstsq(value_of(a), value_of(b), rcond))


RULES: dict[object, Callable[..., Any]] = {
    np.linalg.pinv: _pinv,
    np.linalg.lstsq: _lstsq,
    np.linalg.matrix_rank: constant_result(np.linalg.matrix_rank),
}
