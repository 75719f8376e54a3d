"""A ufunc's `reduce` and `accumulate` as calls of the ufunc itself.

Nothing is divided, so they are right to any order at zeros, and the tape sees which elements count
beside infinities and NaN. An associative ufunc needs only a logarithmic number of calls.
"""

import functools
import itertools
from typing import Any

import numpy as np

from ..operations import as_array, refuse, value_of
from .axes import as_rows, axes_of, kept_shape
from .values import cast, plain, with_value

_ASSOCIATIVE = frozenset(
    {np.multiply, np.logaddexp, np.logaddexp2, np.hypot, np.maximum, np.minimum, np.fmax, np.fmin}
)


def _in_pairs(ufunc: np.ufunc, a: Any) -> Any:
    while len(a) > 1:
        half = len(a) // 2
        paired = ufunc(a[:half], a[half : 2 * half])
        a = np.concatenate([paired, a[-1:]]) if len(a) % 2 else paired
    return a[0]


def _prefixes(ufunc: np.ufunc, a: Any) -> Any:
    """Those that end at odd places are the prefixes of the pairs, and give the others."""
    if len(a) < 2:
        return a
    odd = _prefixes(ufunc, ufunc(a[:-1:2], a[1::2]))
    result = np.empty_like(a)
    result[:1] = a[:1]
    result[1::2] = odd
    result[2::2] = ufunc(odd[: (len(a) - 1) // 2], a[2::2])
    return result


def reduce(
    ufunc: np.ufunc,
    array: Any,
    axis: Any = 0,
    dtype: Any = None,
    *,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    a = as_array(array)
    start = {} if initial is None else {"initial": plain(initial)}
    value = ufunc.reduce(value_of(a), axis, dtype, keepdims=keepdims, where=where, **start)
    if where is not True:
        if ufunc.identity is None:
            raise refuse(f"{ufunc.__name__}.reduce has no rule with `where`", "index the array")
        a = np.where(where, a, ufunc.identity)
    axes = axes_of(axis, a.ndim)
    terms = np.moveaxis(as_rows(cast(a, value.dtype), axes), -1, 0)
    if initial is not None:
        first = np.broadcast_to(cast(as_array(initial), value.dtype), (1, *terms.shape[1:]))
        terms = np.concatenate([first, terms])
    if not len(terms):
        return with_value(None, value)
    with np.errstate(all="ignore"):
        found = _in_pairs(ufunc, terms) if ufunc in _ASSOCIATIVE else functools.reduce(ufunc, terms)
        if ufunc is np.hypot and len(terms) == 1:  # it starts from 0
            found = np.hypot(found, 0)
        return with_value(found.reshape(kept_shape(a.shape, axes)) if keepdims else found, value)


def accumulate(ufunc: np.ufunc, array: Any, axis: int = 0, dtype: Any = None) -> Any:
    a = as_array(array)
    value = ufunc.accumulate(value_of(a), axis, dtype)
    terms = np.moveaxis(cast(a, value.dtype), axis, 0)
    with np.errstate(all="ignore"):
        if ufunc in _ASSOCIATIVE or not a.size:
            found = _prefixes(ufunc, terms)
        else:
            found = np.stack(list(itertools.accumulate(terms, ufunc)))
        return with_value(np.moveaxis(found, 0, axis), value)
