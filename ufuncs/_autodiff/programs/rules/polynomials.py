"""Convolutions, and polynomials with the highest power first."""

from typing import Any

import numpy as np

from ..operations import Operation, as_array, refuse, traceable, value_of
from . import Rules
from .axes import at_least
from .values import cast, conjugate


def _convolve_backward(g: Any, other: Any, length: int, mode: str) -> Any:
    mirrored = conjugate(other[::-1])
    return _convolved(
        g, mirrored, mode="full" if mode == "valid" and length >= len(other) else "valid"
    )


_convolved = Operation(
    np.convolve,
    lambda g, _y, _a, v, mode: _convolve_backward(g, v, len(_a), mode),
    lambda g, _y, a, _v, mode: _convolve_backward(g, a, len(_v), mode),
    spreads_nan=True,
)


def _sliding(a: Any, v: Any, mode: Any, leans_right: bool = False) -> Any:
    mode = {0: "valid", 1: "same", 2: "full"}.get(mode, mode)
    if mode != "same":
        return _convolved(a, v, mode=mode)
    shorter, longer = sorted((len(a), len(v)))
    start = (shorter - 1 + leans_right) // 2
    return _convolved(a, v, mode="full")[start : start + longer]


def _convolve(a: Any, v: Any, mode: Any = "full") -> Any:
    return _sliding(at_least(a, 1), at_least(v, 1), mode)


def _correlate(a: Any, v: Any, mode: Any = "valid") -> Any:
    a, v = as_array(a), as_array(v)
    if a.ndim != 1 or v.ndim != 1:
        raise ValueError("correlate needs two vectors")
    return _sliding(a, conjugate(v[::-1]), mode, len(v) > len(a))


def _polyval(p: Any, x: Any) -> Any:
    if isinstance(x, np.poly1d):
        raise refuse("polyval of a poly1d has no rule", "use np.convolve on the coefficients")
    p, x = as_array(p.coeffs if isinstance(p, np.poly1d) else p), as_array(x)
    result = np.zeros(x.shape, x.dtype)
    for coefficient in p:
        result = result * x + coefficient
    return result


def _without_leading_zeros(p: Any) -> Any:
    """The tape refuses a zero that a small step would bring back, as the degree changes there."""
    while len(p) > 1 and p[0] == 0:
        p = p[1:]
    return p


def _polymul(a1: Any, a2: Any) -> Any:
    if isinstance(a1, np.poly1d) or isinstance(a2, np.poly1d):
        raise refuse("polymul of a poly1d has no rule", "use np.convolve on the coefficients")
    return _convolve(*[_without_leading_zeros(at_least(p, 1)) for p in (a1, a2)])


def _roots(p: Any) -> Any:
    p = at_least(p, 1)
    if p.ndim != 1:
        raise ValueError("Input must be a rank-1 array.")
    p = _without_leading_zeros(p)
    reduced = _without_leading_zeros(p[::-1])[::-1]
    if len(reduced) < 2:
        return traceable(np.roots(value_of(p)))
    below = np.eye(len(reduced) - 2, len(reduced) - 1, dtype=p.dtype)
    roots = np.linalg.eigvals(np.concatenate([-reduced[None, 1:] / reduced[0], below]))
    return np.concatenate([roots, np.zeros(len(p) - len(reduced), roots.dtype)])


def _vander(x: Any, N: Any = None, increasing: bool = False) -> Any:
    x = as_array(x)
    if x.ndim != 1:
        raise ValueError("x must be a one-dimensional array or sequence.")
    columns = len(x) if N is None else N
    x = cast(x, np.promote_types(x.dtype, int))
    powers = [np.ones(x.shape, x.dtype)]
    for _ in range(columns - 1):
        powers.append(powers[-1] * x)
    if columns < 2:
        return traceable(np.vander(value_of(x), columns))
    return np.stack(powers if increasing else powers[::-1], 1)


RULES: Rules = {
    np.convolve: _convolve,
    np.correlate: _correlate,
    np.polyval: _polyval,
    np.polymul: _polymul,
    np.roots: _roots,
    np.vander: _vander,
}
