"""Computes the terms of gradients, and sums those of broadcast operands as they come."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .._functions.operands import NUMBER_TYPES
from .._kernels import handler
from .._registry import UFUNCS
from .cores import outer_shape
from .primitives import Primitive
from .slabs import SLAB, largest_core, part, slabs
from .sums import Shape, grown_axes, readable, shape_of, sum_to_shape, without_repeats

_equal = UFUNCS["equal"]

_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)

# Sums of so few terms are each finished within one slab, and so need no float64 array.
_FEW_TERMS = 128

_GLANCE = 4  # elements, which show of most arrays that a narrower dtype does not hold them


class Request(NamedTuple):
    """The gradients that are wanted of one call."""

    primitive: Primitive
    inputs: Sequence[Any]
    """`g`, which broadcasts to the result, then the operands. Core dimensions come last."""
    shape: Shape
    dtype: np.dtype[Any]
    """The result's, like the shape."""
    wanted: dict[int, np.dtype[Any]]
    """In order of position, each gradient's dtype."""
    summed: frozenset[int]
    """The operands that are broadcast."""

    @property
    def outer(self) -> Shape:
        return outer_shape(self.shape, self.primitive.cores[-1])


def totals(request: Request) -> dict[int, Any]:
    """Per wanted operand, a new array of its shape."""
    handle = handler("totals", *request.inputs)
    return handle(request) if handle else array_totals(request)


def array_totals(request: Request) -> dict[int, Any]:
    primitive, (g, *operands), shape, dtype, wanted, summed = request
    if primitive.signature:
        g = np.asanyarray(g, dtype if type(g) in NUMBER_TYPES else None)
        inputs = (np.broadcast_to(g, shape, subok=True), *operands)
        request = request._replace(inputs=inputs)
    found: dict[int, Any] = {}
    if not summed.isdisjoint(wanted) and not primitive.signature:
        found = _in_one_pass(request)
    whole, broadcast = [], []
    for k in wanted:
        if k in found:
            continue
        if primitive.constant_slope(k) == 0:
            found[k] = np.zeros(shape_of(operands[k]), wanted[k])
        elif k not in summed:
            whole.append(k)
        else:
            broadcast.append(k)
    # Slabs would lose a subclass.
    if broadcast and primitive.in_one_pass and not any(map(_is_subclass, request.inputs)):
        whole, broadcast = [], sorted(whole + broadcast)
    if whole:
        g = request.inputs[0]
        if type(g) not in NUMBER_TYPES and g.dtype != dtype:
            g = in_working_dtype(g, dtype)
        found.update(zip(whole, primitive.terms(whole, (g, *operands)), strict=True))
    for together in [broadcast] if primitive.in_one_pass and broadcast else zip(broadcast):
        found.update(zip(together, _sums(request, together), strict=True))
    return {k: _as_gradient(np.asanyarray(found[k]), wanted[k]) for k in wanted}


def _as_gradient(found: Any, dtype: np.dtype[Any]) -> Any:
    """The gradient in a real operand is the real part of its terms."""
    if found.dtype.kind == "c" and dtype.kind != "c":
        return found.real.astype(dtype)
    return found.astype(dtype, copy=False)


def _in_one_pass(request: Request) -> dict[int, Any]:
    """The gradients that the primitive computes and sums without Python, if any."""
    primitive, (g, *operands), _, dtype, wanted, summed = request
    if any(map(_is_subclass, request.inputs)):
        return {}
    if type(g) in NUMBER_TYPES:
        g = in_working_dtype(g, dtype)
    elif g.dtype != dtype and not np.can_cast(g.dtype, _working(dtype)):
        g = without_repeats(g)
        if g.size <= SLAB:
            g = in_working_dtype(g, dtype)
        elif _holds(_working(dtype), g):
            return {}  # each slab is narrowed by itself
    # Terms that are not summed would be held in float32.
    apart = dtype.itemsize == 2 and not primitive.in_one_pass
    positions = [k for k in wanted if k in summed or not apart]
    shapes = tuple([shape_of(operands[k]) if k in summed else None for k in positions])
    found = primitive.sums(positions, (g, *operands), shapes)
    if found is None:  # slabs would need less memory, but give other bits than a clean array
        found = primitive.sums(positions, tuple(map(readable, (g, *operands))), shapes)
    return {} if found is None else dict(zip(positions, found, strict=True))


def _is_subclass(x: Any) -> bool:
    return type(x) is not np.ndarray and isinstance(x, np.ndarray)


def _working(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.itemsize > 2 else _FLOAT32


def in_working_dtype(g: Any, dtype: np.dtype[Any]) -> Any:
    """`g` in the result's dtype or float32, if that holds it, so that only its values count."""
    working = _working(dtype)
    if type(g) in NUMBER_TYPES:
        return working.type(g)
    if np.can_cast(g.dtype, working):
        return g.astype(working, copy=False)
    fails = g.size > _GLANCE and _narrowed(g.flat[:_GLANCE], working) is None
    narrow = None if fails else _narrowed(g, working)
    return g.astype(np.promote_types(g.dtype, _FLOAT64), copy=False) if narrow is None else narrow


def _holds(dtype: np.dtype[Any], g: Any) -> bool:
    parts = (g[slab] for slab in slabs(g.shape, SLAB, range(g.ndim)))
    return all(_narrowed(x, dtype) is not None for x in chain([g.flat[:_GLANCE]], parts))


def _narrowed(values: Any, dtype: np.dtype[Any]) -> Any:
    """None if that would change one of them."""
    with np.errstate(all="ignore"):
        narrow = values.astype(dtype)
        same = _equal(narrow, values).all() or np.array_equal(narrow, values, equal_nan=True)
    return narrow if same else None


def _sums(request: Request, positions: Sequence[int]) -> list[Any]:
    """These gradients, with no temporary larger than a slab. Some may need no sum."""
    primitive, inputs, outer = request.primitive, request.inputs, request.outer
    cores = (primitive.cores[-1], *primitive.cores[:-1])

    def of_parts(g: Any, *operands: Any) -> list[Any]:
        terms = primitive.terms(positions, (in_working_dtype(g, request.dtype), *operands))
        return [
            sum_to_shape(term, shape_of(operands[k])) if k in request.summed else term
            for k, term in zip(positions, terms, strict=True)
        ]

    limit = SLAB // largest_core(inputs, cores) if primitive.signature else SLAB
    if math.prod(outer) <= max(limit, 1):
        return of_parts(*inputs)

    shapes = [shape_of(inputs[1 + k]) for k in positions]
    own = (outer_shape(shape, cores[1 + k]) for k, shape in zip(positions, shapes, strict=True))
    grown = {axis for shape in own for axis in grown_axes(outer, shape)}
    order = _memory_order(inputs, cores, len(outer))
    at_once = math.prod(outer[axis] for axis in grown) <= min(_FEW_TERMS, limit)
    if at_once:
        order.sort(key=grown.__contains__)
    adds_up = [k in request.summed and not at_once for k in positions]
    found = [
        np.zeros(shape, np.promote_types(request.wanted[k], _FLOAT64))
        if adds
        else np.empty_like(inputs[1 + k], request.wanted[k], subok=False)
        for k, shape, adds in zip(positions, shapes, adds_up, strict=True)
    ]
    for slab in slabs(outer, limit, order):
        results = of_parts(*(part(x, core, slab) for x, core in zip(inputs, cores, strict=True)))
        for k, total, adds, result in zip(positions, found, adds_up, results, strict=True):
            target = part(total, cores[1 + k], slab)
            if adds:
                target += result
            else:
                target[...] = result
    return found


def _memory_order(inputs: Sequence[Any], cores: Sequence[Sequence[str]], ndim: int) -> list[int]:
    """The outer axes, from the slowest in the largest operand. `g`'s layout moves no bit."""
    x, core = max(zip(inputs[1:], cores[1:], strict=True), key=lambda pair: np.size(pair[0]))
    strides = outer_shape(x.strides, core)
    padded = (math.inf,) * (ndim - len(strides)) + strides
    return sorted(range(ndim), key=lambda axis: -abs(padded[axis]))
