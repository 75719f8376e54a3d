"""Eigenvalues and singular values, and their vectors.

The vectors of repeated values are arbitrary, and whatever uses them is refused. The values
alone have a kink there, at which each moves along its own vector, as the elements of `sort` do.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..operations import Operation, as_array, is_traced, refuse, value_of
from .matrices import adjoint, conj, diagonal, folded, hermitian_from, is_used


def _resolution(values: Any) -> Any:
    """Across a smaller gap, a quotient would keep less than a quarter of its digits."""
    largest = np.max(abs(values), -1, keepdims=True, initial=0)
    return np.finfo(values.dtype).eps ** 0.75 * largest


def _differences(values: Any) -> Any:
    return values[..., None, :] - values[..., :, None]


def _are_close(values: Any, resolution: Any) -> Any:
    """For each pair, and so also on the diagonal."""
    return abs(_differences(values)) <= resolution[..., None]


def _over(x: Any, divisor: Any, is_left_out: Any) -> Any:
    return x * np.where(is_left_out, 0, 1 / np.where(is_left_out, 1, divisor))


def _on_diagonal(values: Any) -> Any:
    return np.where(np.eye(values.shape[-1], dtype=bool), values[..., None, :], 0)


def _check_distinct(name: str, is_arbitrary: Any, in_values: Any, *in_vectors: Any) -> None:
    """If the values are used too, a zero may come from them, as in the identity's logarithm."""
    if not is_arbitrary.any():
        return
    columns = is_arbitrary[..., None, :]
    if in_values is not None or any(is_used(np.where(columns, g, 0)) for g in in_vectors):
        raise refuse(
            f"{name} has repeated or vanishing values here, whose vectors have no derivative, and "
            "second derivatives need those too",
            "move away from this point, or use functions such as solve, slogdet and expm",
        )


def _check_phase(name: str, turns: Any, *gradients: Any) -> None:
    """LAPACK fixes the phase of a complex vector as it likes. `turns` is the slope in each."""
    if not is_traced(*gradients):
        scale = max(np.max(abs(g), initial=0) for g in gradients)
        if not np.any(abs(value_of(turns)) > np.finfo(turns.dtype).eps ** 0.5 * scale):
            return
    raise refuse(
        f"the complex vectors of {name} have arbitrary phases",
        "use reverse mode, on a function that does not depend on those",
    )


def _eigh_gradients(
    g: Any, wanted: Any, y: Any, *_matrices: Any, routine: Any, lower: bool, shows_vectors: bool
) -> list[Any]:
    (in_values, in_vectors), (values, vectors) = g, y
    if in_vectors is None:
        scaled = vectors * in_values[..., None, :]
        in_a = scaled @ adjoint(vectors) if wanted[0] else None
        in_b = -(scaled * values[..., None, :]) @ adjoint(vectors) if any(wanted[1:]) else None
    else:
        are_close = _are_close(value_of(values), _resolution(value_of(values)))
        _check_distinct("eigh", are_close.sum(-1) > 1, in_values, in_vectors)
        overlaps = adjoint(vectors) @ in_vectors
        if shows_vectors and vectors.dtype.kind == "c":
            _check_phase("eigh", diagonal(overlaps).imag, in_vectors)
        middle = _over(overlaps, _differences(values), are_close)
        middle = middle if in_values is None else middle + _on_diagonal(in_values)
        in_a, in_b = vectors @ middle @ adjoint(vectors), None
        if any(wanted[1:]):
            middle = middle * values[..., None, :] + _on_diagonal(0.5 * diagonal(overlaps))
            in_b = -vectors @ middle @ adjoint(vectors)
    return [None if x is None else folded(x, lower) for x in (in_a, in_b)]


eigh = Operation(
    lambda *given, routine, **_: routine(*given), together=_eigh_gradients, selects=True
)
"""Of one matrix, or of a pair. `routine` gives all values, and their vectors. Unless the caller
`shows_vectors` to the user, their phases are known not to count."""


def _eigh(a: Any, side: str, shows_vectors: bool) -> Any:
    routine, lower = partial(np.linalg.eigh, UPLO=side), side.upper() == "L"
    return eigh(as_array(a), routine=routine, lower=lower, shows_vectors=shows_vectors)


def _beside(basis: Any, g: Any, s: Any, is_zero: Any, size: int) -> Any:
    """The part of the gradient in the longer singular vectors that leads out of their span."""
    own, further = basis[..., :size], basis[..., size:]
    beside = g[..., :size] - own @ (adjoint(own) @ g[..., :size])
    if further.shape[-1] == 1 and basis.dtype.kind != "c":  # the normal of a hyperplane is unique
        _check_distinct("svd", is_zero.any(-1, keepdims=True), None, g[..., size:])
        beside = beside - further @ (g[..., size:].mT @ own)
    elif is_used(g[..., size:]):
        raise refuse("the vectors that complete an svd are not unique", "pass full_matrices=False")
    return _over(beside, s[..., None, :], is_zero[..., None, :])


def _svd_gradient(g: Any, y: Any, _a: Any, routine: Any, shows_vectors: bool) -> Any:
    (in_u, in_s, in_vh), (whole_u, s, whole_vh) = g, y
    size = s.shape[-1]
    u, vh = whole_u[..., :size], whole_vh[..., :size, :]
    if in_u is None and in_vh is None:
        # As the slope of `abs` is 0 at 0.
        return (u * np.where(value_of(s) == 0, 0, in_s)[..., None, :]) @ vh
    in_u = np.zeros(whole_u.shape, u.dtype) if in_u is None else in_u
    in_v = adjoint(np.zeros(whole_vh.shape, u.dtype) if in_vh is None else in_vh)
    resolution = _resolution(value_of(s))
    are_close, is_zero = _are_close(value_of(s), resolution), value_of(s) <= resolution
    is_arbitrary = is_zero | (are_close.sum(-1) > 1)
    _check_distinct("svd", is_arbitrary, in_s, in_u[..., :size], in_v[..., :size])

    left, right = adjoint(u) @ in_u[..., :size], vh @ in_v[..., :size]
    if shows_vectors and u.dtype.kind == "c":
        _check_phase("svd", diagonal(left + right).imag, in_u, in_v)
    left, right = left - adjoint(left), right - adjoint(right)
    by_row, by_column = s[..., :, None], s[..., None, :]
    middle = _over(left + right, 2 * (by_column - by_row), are_close)
    middle = middle + _over(left - right, 2 * (by_column + by_row), are_close & is_zero[..., None])
    scaled = u @ (middle if in_s is None else middle + _on_diagonal(in_s))
    if _a.shape[-2] > size:
        scaled = scaled + _beside(whole_u, in_u, s, is_zero, size)
    if _a.shape[-1] > size:
        return scaled @ vh + u @ adjoint(_beside(adjoint(whole_vh), in_v, s, is_zero, size))
    return scaled @ vh


svd = Operation(lambda a, routine, **_: routine(a), _svd_gradient, selects=True)


def private_svd(a: Any) -> Any:
    """The thin one, for a rule that uses the vectors in pairs, whose phases cancel."""
    return svd(a, routine=partial(np.linalg.svd, full_matrices=False), shows_vectors=False)


def _svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    a = hermitian_from(as_array(a), lower=True) if hermitian else as_array(a)
    routine = partial(
        np.linalg.svd, full_matrices=full_matrices and compute_uv, hermitian=hermitian
    )
    result = svd(a, routine=routine, shows_vectors=compute_uv)
    return result if compute_uv else result.S


def _eig_gradient(g: Any, y: Any, _a: Any) -> Any:
    (in_values, in_vectors), (values, vectors) = g, y
    plain = value_of(values)
    # Rounding splits a defective pair by the square root of the precision, which is float64's.
    resolution = np.maximum(
        _resolution(plain), 2e-7 * np.max(abs(plain), -1, keepdims=True, initial=0)
    )
    are_close = _are_close(plain, resolution)
    if np.any(are_close.sum(-1) > 1):
        raise refuse("eig has no derivative at repeated eigenvalues", "move away from this point")
    middle = 0 if in_values is None else _on_diagonal(in_values)
    if in_vectors is not None:
        # Each vector keeps its length, and its largest real element stays real.
        along = np.sum(conj(vectors) * in_vectors, -2, keepdims=True)
        in_vectors = in_vectors - vectors * np.real(along)
        if vectors.dtype.kind == "c":
            sizes = np.where(value_of(vectors).imag == 0, abs(value_of(vectors)), 0)
            is_pivot = np.arange(plain.shape[-1])[:, None] == sizes.argmax(-2, keepdims=True)
            in_vectors = in_vectors - _over(1j * np.imag(along), np.real(vectors), ~is_pivot)
        overlaps = adjoint(vectors) @ in_vectors
        middle = middle + _over(overlaps, conj(_differences(values)), are_close)
    return np.linalg.solve(adjoint(vectors), middle @ adjoint(vectors))


_eig = Operation(np.linalg.eig, _eig_gradient)

RULES: dict[object, Callable[..., Any]] = {
    np.linalg.eigh: lambda a, UPLO="L": _eigh(a, UPLO, shows_vectors=True),
    np.linalg.eigvalsh: lambda a, UPLO="L": _eigh(a, UPLO, shows_vectors=False).eigenvalues,
    np.linalg.svd: _svd,
    np.linalg.svdvals: lambda x, /: _svd(x, compute_uv=False),
    np.linalg.eig: lambda a: _eig(as_array(a)),
    np.linalg.eigvals: lambda a: _eig(as_array(a)).eigenvalues,
}
