"""Functions that write into their first argument."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ...._functions.gather import Lookup, check_mode
from ..operations import Tracer, as_array, as_operand, before_write, constant_result, is_traced
from ..refusal import refuse_plain_target
from . import Rules
from .axes import at_least
from .gathering import index_along
from .values import truth


def _put(a: Any, ind: Any, v: Any, mode: Any = "raise") -> None:
    check_mode(mode)
    indices = np.ravel(np.asarray(ind, np.intp))
    positions = Lookup.of(a.shape, None).rows(indices, mode)
    values = as_array(v).ravel()
    if values.size and positions.size:
        if values.size not in (1, positions.size):
            values = np.resize(values, positions.size)
        a = at_least(a, 1)
        a[np.unravel_index(positions, a.shape)] = values


def _marked(a: Any, mask: Any) -> Any:
    mask = truth(mask)
    if mask.size != a.size:
        raise ValueError("mask and data must be the same size")
    return np.flatnonzero(mask)


def _putmask(a: Any, /, mask: Any, values: Any) -> None:
    positions, values = _marked(a, mask), as_array(values)
    if values.size:
        _put(a, positions, np.take(values, positions, mode="wrap"))


def _place(arr: Any, mask: Any, vals: Any) -> None:
    positions, vals = _marked(arr, mask), as_array(vals)
    if positions.size and not vals.size:
        raise ValueError("Cannot insert from an empty array!")
    _put(arr, positions, vals)


def _put_along_axis(arr: Any, indices: Any, values: Any, axis: Any) -> None:
    if axis is None:
        (positions,) = index_along(np.ravel(arr), indices, 0)
        _put(arr, positions, np.broadcast_to(as_array(values), positions.shape))
    else:
        arr[index_along(arr, indices, axis)] = values


def _fill_diagonal(a: Any, val: Any, wrap: bool = False) -> None:
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError("the array must be a matrix, or have more axes that are of equal length")
    n = a.shape[1]
    end = a.size if wrap else min(a.size, n**a.ndim)
    _put(a, np.arange(0, end, sum(n**k for k in range(a.ndim))), val)


def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    src = as_operand(src)
    given = src.dtype if hasattr(src, "dtype") else np.result_type(src, dst.dtype)
    if not np.can_cast(given, dst.dtype, casting):
        raise TypeError(f"Cannot cast from {given!r} to {dst.dtype!r} by the rule {casting!r}")
    dst[...] = src if where is True else np.where(where, src, dst)


def _or_plainly(function: Callable[..., Any], rule: Callable[..., Any]) -> Callable[..., Any]:
    """A plain array can take only what has no gradient."""

    def write(*arguments: Any, **keywords: Any) -> Any:
        target = arguments[0] if arguments else keywords[inspect.getfullargspec(rule).args[0]]
        if type(target) is Tracer and isinstance(target, np.ndarray):
            return rule(*arguments, **keywords)
        if isinstance(target, np.ndarray):
            if target.dtype.kind not in "biu" and is_traced(arguments, keywords):
                raise refuse_plain_target()
            before_write(target)
        return constant_result(function)(*arguments, **keywords)

    return write


_WRITERS: dict[Callable[..., Any], Callable[..., Any]] = {
    np.put: _put,
    np.putmask: _putmask,
    np.place: _place,
    np.put_along_axis: _put_along_axis,
    np.fill_diagonal: _fill_diagonal,
    np.copyto: _copyto,
}

RULES: Rules = {
    **{function: _or_plainly(function, rule) for function, rule in _WRITERS.items()},
    np.ndarray.put: lambda a, indices, values, mode="raise": np.put(a, indices, values, mode),
}
