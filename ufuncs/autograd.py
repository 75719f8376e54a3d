"""Importing this registers the package's gradients with autograd (1.9 or later).

`autograd.grad` then differentiates programs that use the operators, the gufuncs, `take`, `trace`,
`clip`, `round` and fused ufuncs. Second derivatives and forward mode are a TypeError.
"""

from collections.abc import Callable, Sequence
from typing import Any

from autograd.extend import defvjp_argnums, vspace

from ._fusion import fusion_of
from ._libraries.autograd import recorded
from ._registry import RECORDS
from .gradients import vjp

__all__: list[str] = []

# The result is piecewise constant in these. It is not in `eps`, which has no gradient either.
_DISCRETE = {"condition", "decimals", "indices", "offset"}


def _backward(
    argnums: Sequence[int], _: Any, arguments: Sequence[Any], keywords: dict[str, Any]
) -> Callable[[Any], list[Any]]:
    op, *operands = arguments
    wrt = tuple(argnum - 1 for argnum in argnums)

    def backward(g: Any) -> list[Any]:
        found = vjp(op, g, *operands, wrt=wrt, **keywords)
        return [_zeros(op, k, operands[k]) if found[k] is None else found[k] for k in wrt]

    return backward


def _zeros(op: Any, position: int, operand: Any) -> Any:
    """For an operand to which `vjp` gives no gradient, if zero is the truth."""
    record = None if fusion_of(op) else RECORDS.get(op.__name__)
    name = record.operands[position] if record else f"operand {position}"
    if name not in _DISCRETE:
        reason = "" if vspace(operand).dtype.kind == "f" else ", which is not a float"
        raise TypeError(f"{op.__name__} has no gradient in {name}{reason}")
    return vspace(operand).zeros()


defvjp_argnums(recorded, _backward)
