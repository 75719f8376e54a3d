"""The short way for the row gufuncs: all gradients in one pass, with a weight's summed in it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._functions.operands import as_real
from .._kernels import row_gradients
from .._operators import GUFUNCS, rows
from .._operators.dtypes import FLOATS
from .._registry import UFUNCS
from .cores import Placement
from .gufuncs import named
from .reverse import Gradients, pull_back
from .slabs import SLAB, slabs
from .totals import in_working_dtype

# For a weight that serves fewer elements, a call of its own costs more than a copy.
_WORTH_A_CALL = 4096
_WIDENED_SLAB = SLAB // 4  # so that its three copies stay in the cache


def _vjp(
    name: str, in_x: Any, g: Any, wanted: Sequence[int], /, *operands: Any, **keywords: Any
) -> Gradients:
    found = row_gradients(in_x, g, operands, wanted, keywords)
    if found is not None:
        return found
    is_whole = len(operands) == in_x.nin - 1
    is_norm = is_whole and "weight" in GUFUNCS[name].operands
    if is_whole and not is_norm and type(g) is np.ndarray and _is_led_by_rows(operands[0]):
        g = in_working_dtype(as_real(g), operands[0].dtype)
        found = row_gradients(in_x, g, operands, wanted, keywords)
    if is_norm and _is_led_by_rows(*operands[:-1]):
        return _of_norm(name, in_x, g, wanted, operands, keywords)
    if is_norm and _is_widened(g, *operands):
        found = _by_widened_slabs(name, in_x, g, wanted, operands, keywords)
    return found or pull_back(named(name), g, wanted, *operands, **keywords)


def _is_widened(g: Any, x: Any, *others: Any) -> bool:
    """Whether all are plain floats, and a weight or bias of one row makes the result float64."""
    *parameters, eps = others
    return (
        all(type(a) is np.ndarray and a.dtype.char in FLOATS for a in (x, *parameters))
        and max(p.itemsize for p in parameters) == 8
        and all(p.ndim == 1 for p in parameters)
        and type(eps) is float
        and (type(g) is float or (type(g) is np.ndarray and g.dtype.char in FLOATS))
        and getattr(g, "shape", x.shape) == x.shape
        and x.size > 0
    )


def _by_widened_slabs(
    name: str,
    in_x: np.ufunc,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    keywords: dict[str, Any],
) -> Gradients | None:
    """One pass in float64, with no copy of `g` or `x` larger than a slab. None if declined."""
    x, *parameters, eps = operands
    places = Placement.of(named(name), keywords) if keywords else None
    (axis,) = places.operands[0] if places else (-1,)
    if not -x.ndim <= axis < x.ndim or (places and places.result != (axis,)):
        return None
    outer = sorted(set(range(x.ndim)) - {axis % x.ndim}, key=lambda k: -abs(x.strides[k]))
    g = np.broadcast_to(g, x.shape) if type(g) is float else g
    wide = [p.astype(float) for p in parameters]
    in_rows = np.empty_like(x, x.dtype.char) if 0 in wanted else None
    sums = [np.zeros(p.shape) if k in wanted else None for k, p in enumerate(parameters, 1)]
    for slab in slabs(x.shape, _WIDENED_SLAB // x.shape[axis], outer):
        own = (x[slab].astype(float), *wide, eps)
        found = row_gradients(in_x, g[slab].astype(float), own, wanted, keywords)
        if found is None:
            return None
        if in_rows is not None:
            in_rows[slab] = found[0]
        for total, share in zip(sums, found[1:], strict=False):
            if total is not None:
                total += share
    pairs = zip(sums, parameters, strict=True)
    return in_rows, *(d if d is None else d.astype(p.dtype.char) for d, p in pairs), None


def _is_led_by_rows(x: Any, *parameters: Any) -> bool:
    """Whether all are plain floats, and only the parameters might need a cast."""
    return all(
        type(a) is np.ndarray and a.dtype.char in FLOATS and a.itemsize <= x.itemsize
        for a in (x, *parameters)
    )


def _of_norm(
    name: str,
    in_x: np.ufunc,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    keywords: dict[str, Any],
) -> Gradients:
    """For a `g` of another type, and for a weight or bias that is narrower or has several rows."""
    x, *parameters, eps = operands
    if type(g) is float and x.itemsize > 2:
        g = np.broadcast_to(x.dtype.type(g), x.shape)
    elif type(g) in (list, tuple, np.ndarray):
        g = in_working_dtype(as_real(g), x.dtype)
    widened = (x, *(p.astype(x.dtype, copy=False) for p in parameters), eps)
    found: Any = row_gradients(in_x, g, widened, wanted, keywords)
    if found is None:
        apart = [k for k in wanted if not keywords and _is_worth_parts(g, widened, k)]
        others = [k for k in wanted if k not in apart]
        found = list(pull_back(named(name), g, others, *operands, **keywords))
        for k in apart:
            found[k] = _sum_by_parts(in_x, g, widened, k)
            if found[k] is None:
                found[k] = pull_back(named(name), g, [k], *operands)[k]
    return tuple(
        d if d is None or d.dtype == own.dtype else d.astype(own.dtype.newbyteorder("="))
        for d, own in zip(found, operands, strict=True)
    )


def _is_worth_parts(g: Any, operands: Sequence[Any], position: int) -> bool:
    x, eps = operands[0], operands[-1]
    if not 0 < position < len(operands) - 1 or type(g) is not np.ndarray or type(eps) is not float:
        return False
    shapes = [a.shape for a in operands[:-1]]
    is_whole = g.shape == x.shape == np.broadcast_shapes(*shapes)
    return is_whole and x.size >= _WORTH_A_CALL * math.prod(shapes[position][:-1]) > 0


def _sum_by_parts(in_x: np.ufunc, g: Any, operands: Sequence[Any], position: int) -> Any:
    """The gradient in a weight or bias, by one call for each of its rows; None if declined."""
    x, *parameters, eps = operands
    total = np.empty(operands[position].shape, x.dtype)
    outer = (1,) * (x.ndim - total.ndim) + total.shape[:-1]
    for index in np.ndindex(outer):
        part = tuple(slice(None) if size == 1 else i for i, size in zip(index, outer, strict=True))
        row = total.reshape(*outer, -1)[index]
        # Neither gradient depends on the values of the weight or the bias.
        stand_ins = (np.zeros_like(row),) * len(parameters)
        found = row_gradients(in_x, g[part], (x[part], *stand_ins, eps), (position,), {})
        if found is None:
            return None
        row[...] = found[position]
    return total


ROW_RULES: dict[object, Callable[..., Gradients]] = {
    UFUNCS[record.name]: partial(_vjp, record.name, named(record.name).gradient(0).function)
    for record in rows.GUFUNCS
}
