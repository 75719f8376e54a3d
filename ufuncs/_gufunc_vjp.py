"""The rule by which `vjp` differentiates a gufunc, unless its family registers a quicker one."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._kernels import handler
from ._operators import GUFUNCS, Gufunc
from ._registry import GRADIENT_UFUNCS, UFUNCS
from ._unbroadcast import sum_to_shape
from ._vjp import FUNCTION_RULES, Gradients, as_real, check_upstream

Axes = tuple[int, ...]
Apply = Callable[[Gufunc, Any, Sequence[Any], Sequence[int]], dict[int, Any]]


def core_axes(record: Gufunc, axis: int | None, axes: Sequence[Any] | None) -> list[Axes]:
    """Where a call's keywords put the core dimensions of each operand, then of the result."""
    cores = record.cores
    if axis is not None:
        if axes is not None or len(record.dimensions) != 1:
            raise TypeError(f"{record.name} cannot take this `axis`: give `axes` alone")
        return [(operator.index(axis),) * len(core) for core in cores]
    if axes is None:
        return [tuple(range(-len(core), 0)) for core in cores]
    entries = [tuple(entry) if np.iterable(entry) else (entry,) for entry in axes]
    if len(entries) == len(cores) - 1 and not cores[-1]:
        entries.append(())
    if list(map(len, entries)) != list(map(len, cores)):
        raise ValueError(f"axes={axes!r} does not fit {record.name}'s signature {record.signature}")
    return entries


def upstream_for(g: Any, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Any:
    """`g` broadcast to the result's shape, in the float dtype that it shares with `dtype`."""
    g = as_real(g)
    check_upstream(g, shape)
    g = np.asanyarray(g, np.result_type(g, dtype, 0.0))
    return g if g.shape == shape else np.broadcast_to(g, shape, subok=True)


def _to_end(x: Any, axes: Axes) -> Any:
    last = tuple(range(-len(axes), 0))
    return x if axes == last else np.moveaxis(x, axes, last)


def _result_shape(record: Gufunc, operands: Sequence[Any]) -> tuple[int, ...]:
    """For operands whose core dimensions come last."""
    sizes: dict[str, int] = {}
    outer = []
    for name, core, x in zip(record.operands, record.cores, operands, strict=False):
        shape = np.shape(x)
        split = len(shape) - len(core)
        if split < 0 or any(
            sizes.setdefault(d, n) != n for d, n in zip(core, shape[split:], strict=True)
        ):
            raise ValueError(
                f"{name} of shape {shape} does not fit {record.name}'s signature {record.signature}"
            )
        outer.append(shape[:split])
    return (*np.broadcast_shapes(*outer), *(sizes[d] for d in record.cores[-1]))


def apply_gradients(
    record: Gufunc, g: Any, operands: Sequence[Any], wanted: Sequence[int]
) -> dict[int, Any]:
    """The wanted gradients, for core dimensions that come last and a `g` of the result's shape."""
    totals = {}
    for position, (x, gufunc) in enumerate(
        zip(operands, GRADIENT_UFUNCS[record.name], strict=True)
    ):
        if gufunc is not None and position in wanted:
            full = gufunc(g, *operands)
            totals[position] = full if full.shape == x.shape else sum_to_shape(full, x.shape)
    return totals


def gufunc_rule(
    record: Gufunc, apply: Apply, g: Any, wanted: Sequence[int], *operands: Any, **keywords: Any
) -> Gradients:
    if len(operands) != len(record.operands):
        raise TypeError(f"{record.name} takes {len(record.operands)} operands, not {len(operands)}")
    for keyword in keywords.keys() - {"axis", "axes", "keepdims"}:
        raise TypeError(f"the gradient of {record.name} takes no keyword {keyword!r}")
    if handle := handler("gufunc_vjp", g, *operands):
        return tuple(handle(UFUNCS[record.name], g, wanted, operands, keywords))
    arrays = list(map(as_real, operands))
    return apply_with_axes(record, apply, upstream_for, g, wanted, arrays, **keywords)


def apply_with_axes(
    record: Gufunc,
    apply: Apply,
    upstream: Callable[[Any, np.dtype[Any], tuple[int, ...]], Any],
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    axis: int | None = None,
    axes: Sequence[Any] | None = None,
    keepdims: bool = False,
) -> Gradients:
    """Moves the core dimensions last, calls `apply_gradients` or its like, and undoes both."""
    *places, result_place = core_axes(record, axis, axes)
    moved = [_to_end(x, place) for x, place in zip(operands, places, strict=True)]
    shape = _result_shape(record, moved)
    if keepdims:
        if result_place or len(set(map(len, places))) > 1:
            raise TypeError(f"{record.name} does not take `keepdims`")
        result_place, shape = places[0], shape + (1,) * len(places[0])

    # The result's shape as the caller sees it, with its core dimensions in their places.
    split = len(shape) - len(result_place)
    seen = list(shape[:split])
    positions = normalize_axis_tuple(result_place, len(shape))
    for position, size in sorted(zip(positions, shape[split:], strict=True)):
        seen.insert(position, size)
    gufuncs = GRADIENT_UFUNCS[record.name]
    result_dtype = np.result_type(*(x for x, f in zip(moved, gufuncs, strict=True) if f), 0.0)
    g = upstream(g, result_dtype, tuple(seen))
    g = g.squeeze(positions) if keepdims else _to_end(g, result_place)
    wanted = [k for k in wanted if gufuncs[k] and np.result_type(moved[k]).kind == "f"]
    totals = apply(record, g, moved, wanted)

    def gradient(position: int) -> Any:
        if position not in totals:
            return None
        x, place = moved[position], places[position]
        total = totals[position].astype(x.dtype.newbyteorder("="), copy=False)
        last = tuple(range(-len(place), 0))
        return total if place == last else np.moveaxis(total, last, place)

    return tuple(map(gradient, range(len(operands))))


for _name, _record in GUFUNCS.items():
    FUNCTION_RULES.setdefault(UFUNCS[_name], partial(gufunc_rule, _record, apply_gradients))
