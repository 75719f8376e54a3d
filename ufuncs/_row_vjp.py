"""How `vjp` differentiates the row gufuncs: in one pass, with no per-row copy of a weight."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _kernels
from ._gufunc_vjp import apply_gradients, gufunc_rule
from ._operators import Gufunc, rows
from ._registry import GRADIENT_UFUNCS, UFUNCS
from ._vjp import FUNCTION_RULES, Gradients

# For a weight that serves fewer elements, a call of its own costs more than a copy.
_WORTH_A_CALL = 4096


def _rule(
    record: Gufunc, in_x: np.ufunc, g: Any, wanted: Sequence[int], *operands: Any, **keywords: Any
) -> Gradients:
    gradients = _kernels.row_gradients(in_x, g, operands, wanted, keywords)
    if gradients is not None:
        return gradients
    apply = partial(_apply_to_norm, in_x) if "eps" in record.operands else apply_gradients
    return gufunc_rule(record, apply, g, wanted, *operands, **keywords)


def _apply_to_norm(
    in_x: np.ufunc, record: Gufunc, g: Any, operands: Sequence[Any], wanted: Sequence[int]
) -> dict[int, Any]:
    """For operands that need a cast, or that are broadcast in any way."""
    if any(isinstance(a, np.ndarray) and type(a) is not np.ndarray for a in (g, *operands)):
        return apply_gradients(record, g, operands, wanted)
    dtype = np.result_type(g, *operands[:-1], 0.0)
    g, *arrays = (np.require(a, dtype, "A") for a in (g, *operands[:-1]))
    operands = (*arrays, np.require(operands[-1], np.float64, "A"))
    gradients = _kernels.row_gradients(in_x, g, operands, wanted, {})
    if gradients is not None:
        return {position: gradients[position] for position in wanted}
    sums = {k: _sum_by_parts(in_x, g, operands, k) for k in wanted if k > 0}
    done = {k: total for k, total in sums.items() if total is not None}
    return done | apply_gradients(record, g, operands, [k for k in wanted if k not in done])


def _sum_by_parts(in_x: np.ufunc, g: Any, operands: Sequence[Any], position: int) -> Any:
    """The gradient in a weight or bias, by one call for each of its rows; None if that is slow."""
    x, *parameters, eps = operands
    total = np.empty(operands[position].shape, g.dtype)
    outer = (1,) * (g.ndim - total.ndim) + total.shape[:-1]
    if g.size < _WORTH_A_CALL * math.prod(outer):
        return None
    x, eps = np.broadcast_to(x, g.shape), np.broadcast_to(eps, g.shape[:-1])
    for index in np.ndindex(outer):
        part = tuple(slice(None) if size == 1 else i for i, size in zip(index, outer, strict=True))
        row = total.reshape(*outer, -1)[index]
        # Neither gradient depends on the values of the weight or the bias.
        stand_ins = (np.zeros_like(row),) * len(parameters)
        own = (x[part], *stand_ins, eps[(*part, ...)])
        gradients = _kernels.row_gradients(in_x, g[part], own, (position,), {})
        if gradients is None:
            return None
        row[...] = gradients[position]
    return total


for _record in rows.GUFUNCS:
    _in_x = GRADIENT_UFUNCS[_record.name][0]
    assert _in_x is not None
    FUNCTION_RULES[UFUNCS[_record.name]] = partial(_rule, _record, _in_x)
