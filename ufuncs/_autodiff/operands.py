"""The operands of a call as its derivatives see them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._functions.operands import NUMBER_TYPES, as_number
from .._functions.parts import is_complex
from .primitives import Primitive, Selected
from .sums import Shape, broadcasts_to, shape_of


def with_selection(
    primitive: Primitive, operands: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[Primitive, Sequence[Any]]:
    """Checks a call, and makes an operand of its `where`, so that it is aligned and cut as one."""
    if len(operands) != len(primitive.operands):
        raise TypeError(
            f"{primitive.name} takes {len(primitive.operands)} operands, not {len(operands)}: "
            f"pass {', '.join(primitive.operands)} by position"
            + (", and `axis` or `axes` by name" if primitive.signature else "")
        )
    if not keywords or primitive.signature:
        return primitive, operands
    for keyword in keywords.keys() - {"where"}:
        raise TypeError(f"the derivatives of {primitive.name} take no keyword {keyword!r}")
    given = keywords["where"]
    if given is True:
        return primitive, operands
    where: Any = given if hasattr(given, "shape") else np.asarray(given, bool)
    dtypes = [where.dtype] if hasattr(where, "dtype") else list(where.dtypes)
    if any(dtype.kind != "b" for dtype in dtypes):
        raise TypeError(f"`where` must be an array of bools, not of {dtypes[0]}")
    return Selected(primitive), (*operands, where)


def with_numbers_typed(
    primitive: Primitive, operands: Sequence[Any], dtype: np.dtype[Any]
) -> list[Any]:
    """A Python number has the value that the forward call gave it, whatever g's dtype."""
    if primitive.keeps_numbers:
        return list(operands)
    return [
        dtype.type(x) if type(x) in NUMBER_TYPES and k not in primitive.fixed else x
        for k, x in enumerate(operands)
    ]


def check_upstream(g: Any, shape: Shape) -> None:
    given = shape_of(g)
    if given != shape and not broadcasts_to(given, shape):
        raise ValueError(f"g of shape {given} does not broadcast to the result's shape {shape}")


def check_kind(g: Any, dtype: np.dtype[Any]) -> None:
    if dtype.kind != "c" and is_complex(g):
        raise TypeError("g is complex and the result is real: pass g.real")


def upstream_for(g: Any, dtype: np.dtype[Any], shape: Shape) -> Any:
    """`g` broadcast to the result's shape, in the inexact dtype that it shares with `dtype`."""
    g = as_number(g)
    check_kind(g, dtype)
    check_upstream(g, shape)
    g = np.asanyarray(g, np.result_type(g, dtype, 0.0))
    return g if g.shape == shape else np.broadcast_to(g, shape, subok=True)
