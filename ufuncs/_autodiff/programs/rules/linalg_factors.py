"""The Cholesky and QR factorisations."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..operations import Operation, as_array, is_traced, refuse, value_of
from . import triangular
from .matrices import adjoint, diagonal, halved_triangle, hermitian_from, is_used, triangle


def _cholesky_gradient(g: Any, factor: Any, _a: Any, upper: bool) -> Any:
    if upper:
        return adjoint(_cholesky_gradient(adjoint(g), adjoint(factor), _a, upper=False))
    if factor.shape[-1] > triangular.BLOCK and not is_traced(g, factor):
        return triangular.cholesky_gradient(g, factor)
    twice = triangular.in_closed_form(triangle(g, True), factor, np.linalg.inv(factor))
    return halved_triangle(twice, lower=True)


_factor = Operation(np.linalg.cholesky, _cholesky_gradient, selects=True)


def _cholesky(a: Any, /, *, upper: bool = False) -> Any:
    return _factor(as_array(a), upper=upper)


def _qr_gradient(g: Any, y: Any, _a: Any, routine: Any) -> Any:
    in_q, in_r = (
        np.zeros(x.shape, x.dtype) if own is None else own for own, x in zip(g, y, strict=True)
    )
    q, r = y
    size = min(_a.shape[-2:])
    if not size:
        return None
    if is_used(in_q[..., size:]):
        raise refuse("the columns that complete the Q of qr are not unique", "use the reduced form")
    pivots = abs(diagonal(value_of(r)))
    least = 10 * np.finfo(r.dtype).eps * abs(value_of(r)).max(-2, initial=0)[..., :size]
    if np.any(pivots <= least):
        raise refuse("qr has no derivative where the columns are dependent", "drop some of them")
    q, in_q, r, in_r = q[..., :size], in_q[..., :size], r[..., :size, :], in_r[..., :size, :]
    # The further columns of a wide matrix are only multiplied by the adjoint of Q.
    square, in_square, in_further = (
        r[..., :size],
        triangle(in_r[..., :size], False),
        in_r[..., size:],
    )
    if in_further.size:
        in_q = in_q + q @ (r[..., size:] @ adjoint(in_further))
    middle = hermitian_from(square @ adjoint(in_square) - adjoint(in_q) @ q, lower=True)
    gradient = adjoint(np.linalg.solve(square, adjoint(in_q + q @ middle)))
    return np.concatenate([gradient, q @ in_further], -1) if in_further.size else gradient


qr = Operation(lambda a, routine: routine(a), _qr_gradient, selects=True)


def _qr(a: Any, mode: str = "reduced") -> Any:
    if mode == "r":
        return _qr(a).R
    if mode == "raw":
        raise refuse("qr with mode='raw' has no derivative rule", "use another mode")
    return qr(as_array(a), routine=partial(np.linalg.qr, mode=mode))


RULES: dict[object, Callable[..., Any]] = {np.linalg.cholesky: _cholesky, np.linalg.qr: _qr}
