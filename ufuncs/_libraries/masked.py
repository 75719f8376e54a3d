"""Masked arrays: what is masked adds nothing, and what is not chosen masks nothing."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from .._autodiff.functions import take_gradient, trace_gradient
from .._autodiff.operands import upstream_for
from .._autodiff.primitives import Primitive
from .._autodiff.totals import Request, array_totals
from .._functions.gather import Lookup, Mode
from .._functions.operands import NUMBER_TYPES
from .._fusion.lookup import fusion_of
from .._registry import UFUNCS

# `where` and its gradients end in the operands (condition, x, y). Per ufunc, whether a mask in x
# and in y counts even where that operand is not chosen: a missing value has no gradient.
SELECTIONS = {
    UFUNCS["where"]: (False, False),
    UFUNCS["where_grad_x"]: (True, False),
    UFUNCS["where_grad_y"]: (False, True),
}


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """A masked array would mask a selection or a formula just where any operand is masked."""
    if fusion := fusion_of(ufunc):
        results = fusion.step_by_step(list(map(_as_operand, inputs)), keywords.get("dtype"))
        return results and _as_of_a_ufunc(results, inputs, keywords)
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


def trace(a: Any, offset: int, axis1: int, axis2: int, dtype: Any) -> Any:
    """NumPy sums in float64 by default, which would drop the imaginary parts."""
    summed = a.dtype if dtype is None and a.dtype.kind == "c" else dtype
    return np.trace(a, offset, axis1, axis2, summed)


def _as_operand(x: Any) -> Any:
    return x if type(x) in NUMBER_TYPES else np.asanyarray(x)


def _as_of_a_ufunc(results: Sequence[Any], inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """New masked arrays of the whole shape, put through an operator that heeds the keywords."""
    shape = np.broadcast_shapes(*map(np.shape, inputs))
    outs = keywords.pop("out", (None,) * len(results))
    keywords.pop("dtype", None)
    finished = []
    for result, out in zip(results, outs, strict=True):
        data, mask = np.ma.getdata(result), np.ma.getmaskarray(result)
        whole = np.ma.array(np.broadcast_to(data, shape), mask=np.broadcast_to(mask, shape))
        finished.append(UFUNCS["maximum"](whole, whole, out=out, **keywords))
    return tuple(finished) if len(finished) > 1 else finished[0]


def _data(x: Any) -> Any:
    """The constant `masked` has no say in the dtype, as in `numpy.ma.where`."""
    if x is np.ma.masked:
        return False
    return np.asarray(x) if np.ma.isMaskedArray(x) else x


class _Masking(Primitive):
    """Its terms are masked, and not computed, where the result, `g` or their own operand is."""

    def __init__(self, inner: Primitive) -> None:
        self.inner, self.operands = inner, inner.operands

    def terms(self, positions: Sequence[int], inputs: Sequence[Any], where: Any = None) -> Any:
        g, *operands = inputs
        hidden = reduce(np.logical_or, [np.ma.getmask(x) for x in (g, *self.deciding(operands))])
        shown = ~hidden if hidden.any() else None
        terms = self.inner.terms(positions, list(map(_data, inputs)), shown)
        return [
            np.ma.array(
                term, mask=np.broadcast_to(hidden | np.ma.getmask(operands[k]), term.shape).copy()
            )
            for k, term in zip(positions, map(np.asarray, terms), strict=True)
        ]

    def deciding(self, operands: Sequence[Any]) -> list[Any]:
        """The result has the mask of the domain too, but not that of a `where=`."""
        if not any(map(np.ma.isMaskedArray, operands)):
            return []
        with np.errstate(all="ignore"):
            return [self.inner.function(*operands), *(operands[k] for k in self.inner.fixed)]


def push_forward(primitive: Primitive, tangents: dict[int, Any], operands: Sequence[Any]) -> Any:
    """Masked where the result is, or the tangent of a value that is there."""
    masks = [np.ma.getmask(x) for x in _Masking(primitive).deciding(operands)]
    masks += [np.ma.getmask(t) & ~np.ma.getmaskarray(operands[k]) for k, t in tangents.items()]
    hidden = reduce(np.logical_or, masks)
    data = {k: _data(t) for k, t in tangents.items()}
    result = np.asarray(primitive.tangent(data, list(map(_data, operands)), ~hidden))
    return np.ma.array(result, mask=np.broadcast_to(hidden, result.shape).copy())


def totals(request: Request) -> dict[int, Any]:
    if request.primitive.signature:
        raise TypeError(
            f"{request.primitive.name} would misread a MaskedArray: use masked.filled(value)"
        )
    return array_totals(request._replace(primitive=_Masking(request.primitive)))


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
    return _masked_like(a, take_gradient(g, wanted, table, _data(indices), axis, mode))


def trace_vjp(g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    matrices = np.ma.getdata(a, subok=False)
    return _masked_like(a, trace_gradient(_filled(g), wanted, matrices, *options))


def _filled(x: Any) -> Any:
    return np.asarray(x.filled(0)) if isinstance(x, np.ma.MaskedArray) else x


def _masked_like(a: Any, gradient: Any) -> Any:
    if gradient is None or not isinstance(a, np.ma.MaskedArray):
        return gradient
    return np.ma.array(gradient, mask=np.ma.getmaskarray(a).copy())
