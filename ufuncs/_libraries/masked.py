"""Masked arrays: what is masked adds nothing, and what is not chosen masks nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import ufuncs as uf

from .._gufunc_vjp import upstream_for
from .._take import Lookup, Mode

# `where` and its gradients end in the operands (condition, x, y). Per ufunc, whether a mask in x
# and in y counts even where that operand is not chosen: a missing value has no gradient.
SELECTIONS = {
    uf.where: (False, False),
    uf.gradients.where_grad_x: (True, False),
    uf.gradients.where_grad_y: (False, True),
}


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """A masked array would mask a selection wherever any operand is masked."""
    if ufunc not in SELECTIONS:
        return None
    *deciding, x, y = inputs
    holds, (always_x, always_y) = np.ma.getdata(deciding[-1]).astype(bool), SELECTIONS[ufunc]
    mask = np.ma.getmask(x) & (holds | always_x) | np.ma.getmask(y) & (~holds | always_y)
    for operand in deciding:
        mask = mask | np.ma.getmask(operand)

    result = ufunc(*map(_data, inputs), **keywords)
    if "out" in keywords:
        model = result
    elif keywords.get("subok", True):
        model, result = next(filter(np.ma.isMaskedArray, inputs)), np.asarray(result)
    else:
        return result
    if not np.ma.isMaskedArray(model):
        return result
    mask = np.broadcast_to(mask, result.shape).copy()
    return model.__array_wrap__(result, (ufunc, (np.ma.array(mask, mask=mask),), 0))


def _data(x: Any) -> Any:
    """The constant `masked` has no say in the dtype, as in `numpy.ma.where`."""
    if x is np.ma.masked:
        return False
    return np.asarray(x) if np.ma.isMaskedArray(x) else x


def take_vjp(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    table, g = np.ma.getdata(a, subok=False), _filled(g)
    # Only a masked table's `take` heeds the mask of the indices.
    if isinstance(a, np.ma.MaskedArray) and isinstance(indices, np.ma.MaskedArray):
        lookup = Lookup.of(table.shape, axis)
        absent = np.ma.getmaskarray(indices).reshape(indices.shape + (1,) * len(lookup.after))
        g = np.where(absent, 0, upstream_for(g, table.dtype, lookup.result_shape(indices)))
        indices = _filled(indices)
    operands = (
        table,
        indices.data if isinstance(indices, np.ma.MaskedArray) else indices,
        axis,
        None,
        mode,
    )
    return _masked_like(a, uf.gradients.vjp(uf.take, g, *operands, wrt=wanted)[0])


def trace_vjp(g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    matrices = np.ma.getdata(a, subok=False)
    found = uf.gradients.vjp(uf.trace, _filled(g), matrices, *options, None, wrt=wanted)
    return _masked_like(a, found[0])


def _filled(x: Any) -> Any:
    return np.asarray(x.filled(0)) if isinstance(x, np.ma.MaskedArray) else x


def _masked_like(a: Any, gradient: Any) -> Any:
    if gradient is None or not isinstance(a, np.ma.MaskedArray):
        return gradient
    return np.ma.array(gradient, mask=np.ma.getmaskarray(a).copy())
