"""Compares a side's results with the reference, so that nothing wrong is timed.

The error bounds themselves are the business of the tests.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

SPOTS = 1024


class Error(NamedTuple):
    """The worst error, in units of the dtype's epsilon. A wrong integer or NaN is infinite."""

    overall: float
    """Relative to the value or to a typical one, if larger: cancellation does not count."""
    pointwise: float
    """Relative to the value itself, however small."""


def as_tuple(results: Any) -> tuple[Any, ...]:
    """The results of a call, without None, which `vjp` gives for an operand that it leaves out."""
    if not isinstance(results, tuple):
        results = (results,)
    return tuple(result for result in results if result is not None)


def bytes_of(values: tuple[Any, ...]) -> int:
    return sum(value.nbytes for value in values if isinstance(value, np.ndarray))


def spots(array: Any) -> NDArray[Any]:
    """The elements that are checked: up to `SPOTS`, evenly spaced from the first to the last."""
    array = np.asanyarray(array)
    indices = np.linspace(0, array.size - 1, min(array.size, SPOTS)).astype(np.intp)
    chosen: NDArray[Any] = array.flat[indices]
    return chosen


def in_floats_of(dtypes: list[np.dtype[Any]], results: tuple[Any, ...]) -> tuple[Any, ...]:
    """A peer's float32 total may come as a Python float, and is judged as a float32."""
    own = dict(enumerate(dtypes))
    return tuple(
        x.astype(own[k]) if x.size == 1 and k in own and x.dtype.kind == own[k].kind == "f" else x
        for k, x in enumerate(results)
    )


def error(results: tuple[NDArray[Any], ...], expected: tuple[Any, ...]) -> Error:
    errors = [_error(spots(a), spots(b)) for a, b in zip(results, expected, strict=True)]
    return Error(max(e.overall for e in errors), max(e.pointwise for e in errors))


def _error(result: NDArray[Any], expected: NDArray[Any]) -> Error:
    wrong = Error(np.inf, np.inf)
    kinds = {result.dtype.kind, expected.dtype.kind}
    if result.shape != expected.shape or (len(kinds) > 1 and kinds & {"f", "c"}):
        return wrong
    known = ~np.ma.getmaskarray(expected)
    result, expected = result[known], np.asarray(expected)[known]
    if result.dtype.kind not in "fc":
        return Error(0, 0) if np.array_equal(result, expected) else wrong

    expected = expected.astype(result.dtype)
    finite = np.isfinite(expected) & np.isfinite(result)
    if not np.array_equal(result[~finite], expected[~finite], equal_nan=True):
        return wrong
    if not finite.any():
        return Error(0, 0)
    info = np.finfo(result.dtype)
    expected = expected[finite].astype(np.promote_types(result.dtype, np.float64))
    distance = np.abs(result[finite] - expected) / float(info.eps)
    magnitude = np.maximum(np.abs(expected), float(info.smallest_normal))
    typical = np.sort(magnitude)[magnitude.size * 3 // 4]
    return Error(
        float(np.max(distance / np.maximum(magnitude, typical))),
        float(np.max(distance / magnitude)),
    )
