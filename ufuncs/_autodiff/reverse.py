"""The vector-Jacobian product of a primitive, for the arrays of any library."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._functions.operands import NUMBER_TYPES, as_number
from .._functions.parts import of_kind
from .._kernels import handler
from .cores import Placement, from_end, outer_shape, result_shape, to_end
from .operands import check_kind, check_upstream, with_numbers_typed, with_selection
from .primitives import Primitive
from .sums import shape_of
from .totals import Request, totals

Gradients = tuple[Any, ...]

_PLAIN_TYPES = frozenset({np.ndarray, *NUMBER_TYPES})


def pull_back(
    primitive: Primitive, g: Any, wanted: Sequence[int], /, *operands: Any, **keywords: Any
) -> Gradients:
    """Per operand, its gradient; None if it is not wanted or has none."""
    primitive.check_differentiable()
    selected, inputs = with_selection(primitive, operands, keywords)
    keywords = keywords if primitive.signature else {}
    if handle := handler("pull_back", g, *inputs):
        found: Gradients = handle(selected, g, wanted, inputs, keywords)
    else:
        g, *inputs = (as_number(x, primitive.dtypes) for x in (g, *inputs))
        found = pull_back_checked(selected, g, wanted, inputs, keywords)
    return found[: len(operands)]


def pull_back_checked(
    primitive: Primitive,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    keywords: Mapping[str, Any],
) -> Gradients:
    """For Python numbers and unlabelled arrays of the dtypes here, lazy or traced ones too."""
    if primitive.signature:
        return _with_cores(primitive, g, wanted, operands, keywords)
    shape = _broadcast_shape(operands)
    check_upstream(g, shape)
    return _gradients(primitive.for_operands(operands), g, wanted, operands, shape)


def _broadcast_shape(operands: Sequence[Any]) -> tuple[int, ...]:
    if _PLAIN_TYPES.issuperset(map(type, operands)):
        return np.broadcast(*operands).shape  # which is the quicker
    return np.broadcast_shapes(*[shape_of(x) for x in operands])


def _with_cores(
    primitive: Primitive,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    keywords: Mapping[str, Any],
) -> Gradients:
    if not keywords:
        shape = result_shape(primitive, operands)
        check_upstream(g, shape)
        return _gradients(primitive, g, wanted, operands, shape)
    placement = Placement.of(primitive, keywords)
    moved = list(map(to_end, operands, placement.operands))
    shape = result_shape(primitive, moved)
    seen = placement.seen_shape(shape)
    check_upstream(g, seen)
    if getattr(g, "ndim", 0):
        g = placement.result_to_end(g[(None,) * (len(seen) - g.ndim)])
    found = _gradients(primitive, g, wanted, moved, shape)
    pairs = zip(found, placement.operands, strict=True)
    return tuple([x if x is None else from_end(x, axes) for x, axes in pairs])


def _gradients(
    primitive: Primitive,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    shape: tuple[int, ...],
) -> Gradients:
    dtype, cores = primitive.result_dtype(operands), primitive.cores
    check_kind(g, dtype)
    outer, dtypes, summed = outer_shape(shape, cores[-1]), {}, []
    for k, x in enumerate(operands):
        if k not in wanted or k in primitive.fixed:
            continue
        if type(x) in (float, complex):
            dtypes[k] = of_kind(dtype, x)
        elif type(x) not in NUMBER_TYPES and x.dtype.kind in "fc":
            dtypes[k] = x.dtype.newbyteorder("=")
        if outer_shape(shape_of(x), cores[k]) != outer:
            summed.append(k)
    inputs = (g, *with_numbers_typed(primitive, operands, dtype))
    found = totals(Request(primitive, inputs, shape, dtype, dtypes, frozenset(summed)))
    return tuple(map(found.get, range(len(operands))))
