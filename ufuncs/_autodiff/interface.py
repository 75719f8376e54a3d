"""What stands behind `of`, `vjp` and `jvp`."""

import inspect
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from .._fusion.lookup import is_reduction
from .forward import push_forward
from .functions import FUNCTIONS, Function
from .gufuncs import named
from .lookup import primitive_of
from .primitives import Primitive
from .reductions import Summation
from .reverse import Gradients, pull_back
from .rows import ROW_RULES
from .transforms import has_tracers, programs

RULES = {op: function.vjp for op, function in FUNCTIONS.items()} | ROW_RULES
CLAMPS = [op for op, function in FUNCTIONS.items() if function.operator == "clamp"]


def find(op: object) -> tuple[Primitive, Function | None]:
    """The primitive, and the function in front of it if `op` is one with NumPy's signature."""
    function = FUNCTIONS.get(op) if callable(op) and isinstance(op, Hashable) else None
    return (named(function.operator) if function else primitive_of(op)), function


def _is_program(op: object, *inputs: Any) -> bool:
    """Whether it takes a tape: for a function that is no primitive, or within another's tape."""
    if is_reduction(op):
        return has_tracers(inputs)
    try:
        find(op)
    except TypeError:
        return callable(op)
    return has_tracers(inputs)


def of(op: Callable[..., Any]) -> tuple[Any, ...]:
    primitive, _ = find(op)
    primitive.check_differentiable()
    return tuple(
        None if k in primitive.fixed else primitive.gradient(k).function
        for k in range(len(primitive.operands))
    )


def vjp(
    op: Any, g: Any, operands: tuple[Any, ...], wrt: Any, keywords: dict[str, Any]
) -> Gradients:
    if not operands:
        raise TypeError("vjp gives a gradient for each operand that is given by position")
    if _is_program(op, g, *operands):
        found: Gradients = programs().vjp(op, g, operands, wrt, keywords)
        return found
    if is_reduction(op):
        return _vjp_of_reduction(op, g, operands, wrt, keywords)
    primitive, function = find(op)
    wanted: Sequence[int] = range(len(operands))
    if wrt is not None:
        wanted = _positions(wrt, len(operands), primitive, function)
        operands = _as_floats(primitive, operands, wanted)
    if function or primitive.function in ROW_RULES:
        return RULES[op](g, wanted, *operands, **keywords)[: len(operands)]
    return pull_back(primitive, g, wanted, *operands, **keywords)


def _vjp_of_reduction(
    op: Any, g: Any, operands: tuple[Any, ...], wrt: Any, keywords: dict[str, Any]
) -> Gradients:
    count, primitive = len(operands), primitive_of(op.ufunc)
    wanted: Sequence[int] = range(count)
    if wrt is not None:
        wanted = _positions(wrt, count, primitive, None)
        operands = _as_floats(primitive, operands, wanted)
    terms = Summation.of(op, *operands, **keywords)
    return pull_back(primitive_of(terms.ufunc), terms.upstream(g), wanted, *terms.operands)[:count]


def jvp(
    op: Any,
    tangents: Sequence[Any],
    operands: tuple[Any, ...],
    keywords: dict[str, Any],
) -> Any:
    if not isinstance(tangents, tuple | list) or len(tangents) != len(operands) or not operands:
        raise TypeError(
            f"tangents must be a tuple with an entry or None for each of {len(operands)} operands"
        )
    if _is_program(op, *tangents, *operands):
        return programs().jvp(op, tangents, operands, keywords)
    primitive, function = find(op.ufunc if is_reduction(op) else op)
    moving = [k for k, tangent in enumerate(tangents) if tangent is not None]
    for k in moving:
        if not _is_differentiable(primitive, k) or operands[k] is None:
            raise TypeError(
                f"{op.__name__} has no derivative in operand {k}, so its tangent must be None"
            )
    operands = _as_floats(primitive, operands, moving)
    if is_reduction(op):
        return Summation.of(op, *operands, **keywords).tangent(tangents)
    if function:
        return function.jvp(tangents, *operands, **keywords)
    return push_forward(primitive, tangents, *operands, **keywords)


def _is_differentiable(primitive: Primitive, position: int) -> bool:
    return position < len(primitive.operands) and position not in primitive.fixed


def _as_floats(
    primitive: Primitive, operands: tuple[Any, ...], positions: Sequence[int]
) -> tuple[Any, ...]:
    if int not in map(type, operands):
        return operands
    return tuple(
        float(x) if type(x) is int and k in positions and _is_differentiable(primitive, k) else x
        for k, x in enumerate(operands)
    )


def _positions(wrt: Any, count: int, primitive: Primitive, function: Function | None) -> list[int]:
    positions = []
    for entry in wrt if np.iterable(wrt) and not isinstance(wrt, str) else (wrt,):
        if isinstance(entry, str):
            names = tuple(inspect.signature(function.model).parameters) if function else None
            names = (names or primitive.operands)[:count]
            if entry not in names:
                raise ValueError(
                    f"wrt names {entry!r}, but the operands by position are {', '.join(names)}"
                )
            positions.append(names.index(entry))
        elif not hasattr(entry, "__index__"):
            raise TypeError(f"wrt must be a tuple of operand positions or names, not {wrt!r}")
        elif -count <= entry < count:
            positions.append(operator.index(entry) % count)
        else:
            raise ValueError(f"wrt={wrt!r} is out of range for {count} operands")
    return positions
