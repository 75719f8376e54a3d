"""Reverse-mode differentiation of a graph, by the gradients of the operator table.

A zero that comes from a selection must stay zero through any slope, even an infinite one or NaN.
So a gradient travels with a mask of the elements that were selected on its way, and the mask is
applied only where gradients with different masks meet, or at an input.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from .._operators import GRADIENTS, OPERATORS
from .._operators.record import UNCHANGED, ZERO
from .graph import MAX_DERIVED_STEPS, Builder, Call, Graph
from .lowering import is_small_whole

_SELECTIONS = frozenset({"maximum", "minimum", "fmax", "fmin", "clamp", "relu"})

# Gradients that are cheaper from values that the forward pass has, or from arithmetic that a chain
# can do, and no less accurate. Each takes Builder.apply, g, the result and the operands.
_SHORTCUTS: dict[tuple[str, int], Callable[..., int]] = {
    ("subtract", 1): lambda f, g, y, x1, x2: f("negative", g),
    ("negative", 0): lambda f, g, y, x: f("negative", g),
    ("multiply", 0): lambda f, g, y, x1, x2: f("multiply", g, x2),
    ("multiply", 1): lambda f, g, y, x1, x2: f("multiply", g, x1),
    ("fma", 0): lambda f, g, y, x1, x2, x3: f("multiply", g, x2),
    ("fma", 1): lambda f, g, y, x1, x2, x3: f("multiply", g, x1),
    ("divide", 0): lambda f, g, y, x1, x2: f("divide", g, x2),
    ("square", 0): lambda f, g, y, x: f("multiply", g, f("add", x, x)),
    ("sqrt", 0): lambda f, g, y, x: f("divide", g, f("absolute", f("add", y, y))),
    ("exp", 0): lambda f, g, y, x: f("multiply", g, y),
    ("sin", 0): lambda f, g, y, x: f("multiply", g, f("cos", x)),
    ("cos", 0): lambda f, g, y, x: f("negative", f("multiply", g, f("sin", x))),
    ("sinh", 0): lambda f, g, y, x: f("multiply", g, f("cosh", x)),
    ("cosh", 0): lambda f, g, y, x: f("multiply", g, f("sinh", x)),
}


class _Gradient(NamedTuple):
    value: int
    mask: int | None = None
    """Outside it the gradient is zero, whatever `value` holds."""
    masked: int | None = None
    """A value that does hold zero there, if one comes cheaper than by applying the mask."""


def differentiate(graph: Graph, positions: Sequence[int]) -> Graph:
    """The graph from g and the inputs to the gradients in the inputs at these positions."""
    builder = Builder(1 + graph.inputs, MAX_DERIVED_STEPS)
    values = builder.include(graph, range(1, 1 + graph.inputs))
    wanted = [values[position] for position in positions]
    depends = set(wanted)
    for value, step in enumerate(builder.steps):
        if isinstance(step, Call) and not builder.is_boolean(value):
            depends.update([value] if depends.intersection(step.operands) else [])

    arriving: dict[int, list[_Gradient]] = {values[graph.results[0]]: [_Gradient(0)]}
    for value in sorted(depends, reverse=True):
        step = builder.steps[value]
        if not isinstance(step, Call) or value not in arriving:
            continue
        if step.name not in GRADIENTS:
            raise TypeError(f"{step.name} is a gradient, and has no gradient of its own")
        g = _total(builder, arriving.pop(value))
        for k, operand in enumerate(step.operands):
            if operand in depends and OPERATORS[step.name].gradients[k] not in (None, ZERO):
                arriving.setdefault(operand, []).append(_pull_back(builder, g, value, step, k))
    zero = [_Gradient(builder.constant(0.0))]
    totals = [_total(builder, arriving.get(value, zero)) for value in wanted]
    return builder.finish([_with_mask_applied(builder, total) for total in totals])


def _pull_back(builder: Builder, g: _Gradient, result: int, call: Call, k: int) -> _Gradient:
    """The gradient in the k-th operand of a call."""
    f = builder.apply
    name, operands = call
    if name == "where":
        chosen = operands[0] if k == 1 else f("logical_not", operands[0])
        return _Gradient(g.value, _both(builder, g.mask, chosen))
    if OPERATORS[name].gradients[k] == UNCHANGED:
        return g
    if shortcut := _SHORTCUTS.get((name, k)):
        return _Gradient(shortcut(f, g.value, result, *operands), g.mask)
    if name == "power" and is_small_whole(exponent := builder.constant_of(operands[1])):
        lower = f("power", operands[0], builder.constant(exponent - 1))
        return _Gradient(f("multiply", g.value, f("multiply", lower, operands[1])), g.mask)

    record = GRADIENTS[name][k]
    assert record is not None
    value = f(record.name, g.value, *operands)
    if name not in _SELECTIONS:
        return _Gradient(value, g.mask)
    share = f(record.name, builder.constant(1.0), *operands)
    mask = _both(builder, g.mask, builder.truth(share))
    return _Gradient(f("multiply", g.value, share), mask, value if g.mask is None else None)


def _both(builder: Builder, mask: int | None, chosen: int) -> int:
    return chosen if mask is None else builder.apply("logical_and", mask, chosen)


def _with_mask_applied(builder: Builder, g: _Gradient) -> int:
    if g.mask is None:
        return g.value
    if g.masked is not None:
        return g.masked
    return builder.apply("where", g.mask, g.value, builder.constant(0.0))


def _total(builder: Builder, gradients: list[_Gradient]) -> _Gradient:
    add = partial(builder.apply, "add")
    by_mask: dict[int | None, _Gradient] = {}
    for g in gradients:
        if other := by_mask.get(g.mask):
            g = _Gradient(add(other.value, g.value), g.mask)
        by_mask[g.mask] = g
    if len(by_mask) == 1:
        return by_mask.popitem()[1]
    masks = [mask for mask in by_mask if mask is not None]
    everywhere, terms = None in by_mask, []
    for mask in masks:
        for opposite in builder.operands_of(mask, "logical_not"):
            if opposite in by_mask:  # the two branches of one `where`
                branches = by_mask.pop(opposite).value, by_mask.pop(mask).value
                terms.append(builder.apply("where", opposite, *branches))
                everywhere = True
    value = reduce(add, terms + [_with_mask_applied(builder, g) for g in by_mask.values()])
    if everywhere:
        return _Gradient(value)
    return _Gradient(value, reduce(partial(builder.apply, "logical_or"), masks))
