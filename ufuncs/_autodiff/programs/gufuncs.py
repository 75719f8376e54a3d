"""The package's gufuncs and their gradients, as operations."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from .. import vjp
from ..cores import Placement, result_shape, to_end
from ..primitives import Primitive
from .operations import Operation, as_operand, is_traced


@cache
def _operation(primitive: Primitive) -> Operation:
    """For operands whose core dimensions come last."""

    def backward(g: Any, wanted: Any, _y: Any, *operands: Any) -> Any:
        positions = [k for k, wants in enumerate(wanted) if wants and k not in primitive.fixed]
        if not is_traced(g, *operands):
            return vjp(primitive.function, g, *operands, wrt=tuple(positions))
        return [
            _operation(primitive.gradient(k))(g, *operands) if k in positions else None
            for k in range(len(operands))
        ]

    return Operation(primitive.function, together=backward, spreads_nan=True)


def _call(primitive: Primitive, *operands: Any, **keywords: Any) -> Any:
    if not keywords:
        return _operation(primitive)(*operands)
    placement = Placement.of(primitive, keywords)
    moved = list(map(to_end, map(as_operand, operands), placement.operands))
    result_shape(primitive, moved)  # for its errors
    result = _operation(primitive)(*moved)
    return placement.result_from_end(result) if np.ndim(result) or placement.keepdims else result


def gufunc_rule(primitive: Primitive) -> Callable[..., Any]:
    return partial(_call, primitive)
