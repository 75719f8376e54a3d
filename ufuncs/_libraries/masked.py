"""The gradients of `take` and `trace` for masked arrays: what is masked adds nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import ufuncs as uf

from .._gufunc_vjp import upstream_for
from .._take import Lookup, Mode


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
