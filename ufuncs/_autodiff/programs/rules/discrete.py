"""Functions with no derivative to give: their results are indices, bools, dtypes or text."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..operations import as_array, constant_result, value_of
from . import Rules
from .values import plain, truth

_OF_ORDER = (
    *(np.argmax, np.argmin, np.nanargmax, np.nanargmin, np.argsort, np.argpartition, np.lexsort),
    *(np.searchsorted, np.digitize, np.isclose, np.allclose, np.isneginf, np.isposinf),
)
_OF_LAYOUT = (
    *(np.can_cast, np.common_type, np.min_scalar_type, np.may_share_memory, np.shares_memory),
    *(np.diag_indices_from, np.tril_indices_from, np.triu_indices_from),
)
_AS_TEXT = (np.array2string, np.array_repr, np.array_str, np.savetxt)

# The others test for exact values. They compare tracers, so that the tape can refuse an answer
# that a small step would change.


def _of_truth(function: Callable[..., Any], /, a: Any, *arguments: Any, **keywords: Any) -> Any:
    return function(truth(a), *arguments, **keywords)


def _any(a: Any, axis: Any = None, *, keepdims: bool = False, where: Any = True) -> Any:
    a = as_array(a)
    found = np.any(value_of(a), axis, keepdims=True, where=where)
    if not found.all():
        truth(a[np.broadcast_to(~found & where, a.shape)])
    return np.any(value_of(a), axis, keepdims=keepdims, where=where)


def _same(function: Callable[..., Any], /, a1: Any, a2: Any, *rest: Any, **keywords: Any) -> Any:
    is_same = function(plain(a1), plain(a2), *rest, **keywords)
    if is_same:
        np.equal(as_array(a1), as_array(a2))
    return is_same


def _isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: Any = None,
) -> Any:
    element, known = as_array(element), as_array(test_elements).ravel()
    is_in = np.isin(value_of(element), value_of(known), assume_unique, kind=kind)
    if is_in.any():
        found, order = element[is_in], np.argsort(value_of(known))
        places = np.searchsorted(value_of(known), value_of(found), sorter=order)
        np.equal(found, known[order[places]])
    return ~is_in if invert else is_in


RULES: Rules = {
    **{f: constant_result(f) for f in (*_OF_ORDER, *_OF_LAYOUT, *_AS_TEXT)},
    **{f: partial(_of_truth, f) for f in (np.nonzero, np.flatnonzero, np.argwhere)},
    **{f: partial(_of_truth, f) for f in (np.count_nonzero, np.all)},
    np.any: _any,
    **{f: partial(_same, f) for f in (np.array_equal, np.array_equiv)},
    np.isin: _isin,
    np.iscomplex: lambda x: truth(as_array(x).imag),
    np.isreal: lambda x: ~truth(as_array(x).imag),
}
