"""Reverse-mode differentiation of a graph, by the rules and kernels of the operator table.

A zero that comes from a selection must stay zero through any slope, even an infinite one or NaN.
So a gradient travels with a mask of the elements that were selected on its way, and the mask is
applied only where gradients with different masks meet, or at an input.
"""

import math
from collections.abc import Sequence
from functools import cache, partial, reduce
from typing import Any, NamedTuple

from .._operators.record import Operator
from .._operators.rule import Namespace, Value
from .graph import MAX_DERIVED_STEPS, RECORDS, Builder, Call, Graph
from .lowering import is_small_whole


class _Steps(Namespace):
    """The `xp` that adds a rule's steps to a graph."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def apply(self, name: str, *operands: Any) -> Any:
        if name == "where" and type(operands[0]) is bool:
            return operands[1] if operands[0] else operands[2]
        return Value(self, self.builder.apply(name, *map(self._number_of, operands)))

    def _number_of(self, x: Any) -> int:
        return int(x.node) if type(x) is Value else self.builder.constant(float(x))

    def by_rule(self, record: Operator, k: int, g: int, y: int, operands: Sequence[int]) -> int:
        """The gradient in the k-th operand. The rule sees a constant operand as a number."""
        numbers = map(self.builder.constant_of, operands)
        given = [Value(self, x) if n is None else n for x, n in zip(operands, numbers, strict=True)]
        return self._number_of(record.apply_rule(self, Value(self, g), Value(self, y), *given)[k])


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
        g = _total(builder, arriving.pop(value))
        for k, operand in enumerate(step.operands):
            if operand in depends and (pulled := _pull_back(builder, g, value, step, k)):
                arriving.setdefault(operand, []).append(pulled)
    zero = [_Gradient(builder.constant(0.0))]
    totals = [_total(builder, arriving.get(value, zero)) for value in wanted]
    return builder.finish([_with_mask_applied(builder, total) for total in totals])


def directional(graph: Graph, positions: Sequence[int]) -> Graph:
    """The graph from a tangent for each position, and the inputs, to the result's tangent."""
    builder = Builder(len(positions) + graph.inputs, MAX_DERIVED_STEPS)
    inputs, terms = range(len(positions), builder.inputs), []
    for tangent, position in enumerate(positions):
        gradient = differentiate(graph, [position])
        terms.append(builder.include(gradient, [tangent, *inputs])[gradient.results[0]])
    return builder.finish([reduce(partial(builder.apply, "add"), terms)])


def _pull_back(builder: Builder, g: _Gradient, result: int, call: Call, k: int) -> _Gradient | None:
    """The gradient in the k-th operand of a call; None where that is zero."""
    record, operands = RECORDS[call.name], call.operands
    if record.operands[k] in record.fixed or record.constant_slope == 0:
        return None
    if record.primal is None:
        return _through_operator(builder, g, result, record, operands, k)
    if k == 0:  # a gradient is linear in its own g
        return _through_kernel(builder, g, record, operands[1:])
    curvature = _curvature(call.name, k - 1)
    if curvature is None:
        return None
    bend = builder.include(curvature, operands[1:])[curvature.results[0]]
    slope = builder.apply("multiply", operands[0], bend)
    return _Gradient(builder.apply("multiply", g.value, slope), g.mask)


def _through_operator(
    builder: Builder, g: _Gradient, result: int, record: Operator, operands: Sequence[int], k: int
) -> _Gradient | None:
    kernel = record.gradient_operators[k]
    assert kernel is not None
    if kernel.constant_slope == 0:
        return None
    is_whole_power = record.name == "power" and is_small_whole(builder.constant_of(operands[1]))
    if record.operands[k] not in record.inline and not is_whole_power:
        return _through_kernel(builder, g, kernel, operands)
    value = _Steps(builder).by_rule(record, k, g.value, result, operands)
    if not record.selects:
        return _Gradient(value, g.mask)
    condition, if_true, _ = builder.operands_of(value, "where")
    chosen = condition if if_true == g.value else builder.apply("logical_not", condition)
    return _Gradient(g.value, _both(builder, g.mask, chosen))


def _through_kernel(
    builder: Builder, g: _Gradient, kernel: Operator, operands: Sequence[int]
) -> _Gradient:
    if kernel.constant_slope == 1:
        return g
    value = builder.apply(kernel.name, g.value, *operands)
    if not kernel.selects:
        return _Gradient(value, g.mask)
    share = builder.apply(kernel.name, builder.constant(1.0), *operands)
    mask = _both(builder, g.mask, builder.truth(share))
    product = builder.apply("multiply", g.value, share)
    return _Gradient(product, mask, value if g.mask is None else None)


@cache
def _curvature(kernel: str, position: int) -> Graph | None:
    """From an operator's operands to the derivative of a kernel's slope in one; None if zero."""
    primal = RECORDS[kernel].primal
    assert primal is not None
    record, operand = primal
    inputs = range(len(record.operands))
    builder = Builder(len(inputs), MAX_DERIVED_STEPS)
    one, result = builder.constant(1.0), builder.apply(record.name, *inputs)
    slope = _Steps(builder).by_rule(record, operand, one, result, inputs)
    derivative = differentiate(builder.finish([slope]), [position])
    if derivative.step(derivative.results[0]) == 0:
        return None
    # Outside the operator's domain, the kernel is NaN where its rule need not be.
    undefined = builder.apply("isnan", builder.apply(kernel, one, *inputs))
    seed = builder.apply("where", undefined, builder.constant(math.nan), one)
    return builder.finish([builder.include(derivative, [seed, *inputs])[derivative.results[0]]])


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
