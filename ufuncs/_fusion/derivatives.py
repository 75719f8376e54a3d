"""Reverse-mode differentiation of a graph, by the rules and kernels of the operator table.

A zero that comes from a selection must stay zero through any slope, even an infinite one or NaN.
So a gradient travels with a mask of the elements that were selected on its way, and the mask is
applied only where gradients with different masks meet, or at an input.

Each step's gradient is computed in that step's dtype, or float32 in place of float16.

The gradient in a complex value is dL/dRe + i dL/dIm. Through a holomorphic step that is g times the
conjugate of the slope, and since a rule has only real numbers in it, that is the rule itself at the
conjugates of its values. The other steps only move parts about; `absolute` goes by `hypot`.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from .._operators.dtypes import BOOL, COMPLEX, FLOATS, PART
from .._operators.record import Operator
from .._operators.rule import Namespace, Value
from .formula import RECORDS
from .graph import Node
from .lowering import is_small_whole
from .simplifier import Builder

INEXACT = FLOATS + COMPLEX


def working_dtype(dtype: str) -> str:
    return "f" if dtype == "e" else dtype


class _Steps(Namespace):
    """The `xp` that adds a rule's steps to a graph, all in one float or complex dtype."""

    def __init__(self, graph: Builder, dtype: str) -> None:
        self.graph, self.dtype = graph, dtype

    def apply(self, name: str, *operands: Any) -> Any:
        if name == "where" and type(operands[0]) is bool:
            return operands[1] if operands[0] else operands[2]
        default = BOOL if name.startswith("logical_") else self.dtype
        if default in COMPLEX:
            if name == "power" and type(operands[1]) is int and operands[1] == 2:
                name, operands = "square", operands[:1]
            if not RECORDS[name].complex_loops:  # so the rule applies it to parts
                default = PART[default]
        dtypes = [RECORDS[name].fixed.get(x, default) for x in RECORDS[name].operands]
        return Value(self, self.graph.apply(name, *map(self._node, operands, dtypes)))

    def real(self, x: Value) -> Value:
        return Value(self, self.graph.parts(x.node)[0])

    def without_kernel(self, plain: Any, form: Callable[..., Any], *operands: Any) -> Any:
        if self.dtype not in COMPLEX:
            return plain
        return Value(self, self.graph.twinned(form(self, *operands).node, plain.node))

    def _node(self, x: Any, dtype: str) -> int:
        return self.graph.cast(x.node, dtype) if type(x) is Value else self.graph.constant(x, dtype)

    def by_rule(self, record: Operator, k: int, g: int, y: int, operands: Sequence[int]) -> int:
        """The gradient in the k-th operand. The rule sees a constant float as a number."""
        numbers = map(self.graph.constant_of, operands)
        given = [
            n if type(n) is float else Value(self, x)
            for x, n in zip(operands, numbers, strict=True)
        ]
        found = record.apply_rule(self, Value(self, g), Value(self, y), *given)[k]
        return self._node(found, self.dtype)


class _Gradient(NamedTuple):
    value: int
    mask: int | None = None
    """Outside it the gradient is zero, whatever `value` holds."""
    masked: int | None = None
    """A value that does hold zero there, if one comes cheaper than by applying the mask."""


def differentiate(
    graph: Builder, result: int, g: int, variables: Sequence[int]
) -> list[int | None]:
    """The gradient in each variable, from that in the result; None for one that is zero."""
    depends = set(variables)
    for value in range(min(variables), result + 1):
        node = graph.nodes[value]
        if node.dtype in INEXACT and not depends.isdisjoint(_sources(node)):
            depends.add(value)

    arriving, errors = {result: [_Gradient(g)]}, graph.errors
    for value in sorted(depends.difference(variables), reverse=True):
        if value not in arriving:
            continue
        node = graph.nodes[value]
        graph.errors = node.errors
        total = _total(graph, arriving.pop(value))
        for k, operand in enumerate(_sources(node)):
            if operand in depends and (pulled := _pull_back(graph, total, value, k)):
                arriving.setdefault(operand, []).append(pulled)
    graph.errors = errors
    return [
        _with_mask_applied(graph, _total(graph, arriving[x])) if x in arriving else None
        for x in variables
    ]


def push_forward(
    graph: Builder, result: int, tangents: Sequence[int], variables: Sequence[int]
) -> int:
    """The derivative of the result along a tangent for each variable."""
    dtype, terms = working_dtype(graph.dtype(result)), []
    for t, x in zip(tangents, variables, strict=True):
        if dtype in FLOATS and graph.dtype(x) in FLOATS:  # a number is its own transpose
            terms += differentiate(graph, result, t, [x])
            continue
        # A gradient is linear in g, so its own gradient in g is the transpose, whatever g is.
        g = graph.variable(graph.constant(0, dtype))
        (gradient,) = differentiate(graph, result, g, [x])
        terms += [] if gradient is None else differentiate(graph, gradient, t, [g])
    return _sum_of(graph, [x for x in terms if x is not None], dtype)


def _sources(node: Node) -> tuple[int, ...]:
    return node.operands[1:] if node.name == "twinned" else node.operands


def _pull_back(graph: Builder, g: _Gradient, result: int, k: int) -> _Gradient | None:
    """The gradient in the k-th operand of a node; None where that is zero."""
    node = graph.nodes[result]
    record = RECORDS.get(node.name)
    if node.name == "from_parts":
        return _Gradient(graph.parts(g.value)[k], g.mask)
    if node.name in ("real", "imag"):
        zero = graph.constant(0, graph.dtype(g.value))
        parts = (g.value, zero) if node.name == "real" else (zero, g.value)
        return _Gradient(graph.from_parts(*parts), g.mask)
    if record is None:  # it only passes a value on
        return g
    if node.dtype in COMPLEX:
        return _through_complex(graph, g, record, result, k)
    kernel = record if record.primal else record.gradient_operators[k]
    if kernel is None or kernel.constant_slope == 0:
        return None
    if kernel.constant_slope == 1:
        return g if k == 0 or not record.primal else None
    dtype = working_dtype(node.dtype)
    g = _in_dtype(graph, g, dtype)
    operands = [graph.cast(x, dtype) if graph.dtype(x) in FLOATS else x for x in node.operands]
    if record.primal is None:
        if _is_inline(graph, record, operands, k):
            return _by_rule(graph, g, record, graph.cast(result, dtype), operands, k)
        return _through_kernel(graph, g, kernel, operands)
    if k == 0:  # a gradient is linear in its own g
        return _through_kernel(graph, g, kernel, operands[1:])
    bend = _curvature(graph, kernel, operands[1:], k - 1, dtype)
    if bend is None:
        return None
    slope = graph.apply("multiply", operands[0], bend)
    return _Gradient(graph.apply("multiply", g.value, slope), g.mask)


def _through_complex(
    graph: Builder, g: _Gradient, record: Operator, result: int, k: int
) -> _Gradient:
    node = graph.nodes[result]
    if record.name == "conjugate":
        return _Gradient(graph.apply("conjugate", g.value), g.mask)
    y, *operands = (
        graph.apply("conjugate", x) if graph.dtype(x) in COMPLEX else x
        for x in (result, *node.operands)
    )
    return _by_rule(graph, _in_dtype(graph, g, node.dtype), record, y, operands, k)


def _is_inline(graph: Builder, record: Operator, operands: Sequence[int], k: int) -> bool:
    is_whole_power = record.name == "power" and is_small_whole(graph.constant_of(operands[1]))
    return is_whole_power or record.operands[k] in record.inline


def _by_rule(
    graph: Builder, g: _Gradient, record: Operator, result: int, operands: Sequence[int], k: int
) -> _Gradient:
    xp = _Steps(graph, graph.dtype(g.value))
    if not record.selects:
        return _Gradient(xp.by_rule(record, k, g.value, result, operands), g.mask)
    one = graph.constant(1, xp.dtype)
    condition, if_true, _ = graph.operands_of(xp.by_rule(record, k, one, result, operands), "where")
    chosen = condition if if_true == one else graph.apply("logical_not", condition)
    return _Gradient(g.value, _both(graph, g.mask, chosen))


def _through_kernel(
    graph: Builder, g: _Gradient, kernel: Operator, operands: Sequence[int]
) -> _Gradient:
    one = graph.constant(1, graph.dtype(g.value))
    if not kernel.selects and any(graph.varies[x] for x in operands):
        return _Gradient(graph.apply(kernel.name, g.value, *operands), g.mask)
    slope = graph.apply(kernel.name, one, *operands)  # computed once, if the operands are scalars
    product = graph.apply("multiply", g.value, slope)
    if not kernel.selects:
        return _Gradient(product, g.mask)
    whole = graph.apply(kernel.name, g.value, *operands) if g.mask is None else None
    return _Gradient(product, _both(graph, g.mask, graph.cast(slope, BOOL)), whole)


def _curvature(
    graph: Builder, kernel: Operator, operands: Sequence[int], position: int, dtype: str
) -> int | None:
    """The derivative of a kernel's slope in one of its operator's operands; None if it is zero."""
    assert kernel.primal is not None
    (record, own), one = kernel.primal, graph.constant(1, dtype)
    # Outside the operator's domain, the kernel is NaN where its rule need not be.
    undefined = graph.apply("isnan", graph.apply(kernel.name, one, *operands))
    seed = graph.apply("where", undefined, graph.constant(math.nan, dtype), one)
    inputs = [graph.variable(x) if k == position else x for k, x in enumerate(operands)]
    slope = _Steps(graph, dtype).by_rule(record, own, one, graph.call(record.name, *inputs), inputs)
    return differentiate(graph, slope, seed, [inputs[position]])[0]


def _both(graph: Builder, mask: int | None, chosen: int) -> int:
    return chosen if mask is None else graph.apply("logical_and", mask, chosen)


def _in_dtype(graph: Builder, g: _Gradient, dtype: str) -> _Gradient:
    if graph.dtype(g.value) == dtype:
        return g
    return _Gradient(graph.cast(g.value, dtype), g.mask)


def _with_mask_applied(graph: Builder, g: _Gradient) -> int:
    if g.mask is None:
        return g.value
    if g.masked is not None:
        return g.masked
    return graph.apply("where", g.mask, g.value, graph.constant(0, graph.dtype(g.value)))


def _widest(graph: Builder, values: Sequence[int]) -> str:
    return max(map(graph.dtype, values), key=INEXACT.index)


def _plus(graph: Builder, x: int, y: int) -> int:
    """Gradients that came by the real and by the imaginary part are only put side by side."""
    first, second = graph.operands_of(x, "from_parts"), graph.operands_of(y, "from_parts")
    if first and second:
        pairs = zip(first, second, strict=True)
        return graph.from_parts(
            *(
                b
                if graph.constant_of(a) == 0
                else a
                if graph.constant_of(b) == 0
                else graph.apply("add", a, b)
                for a, b in pairs
            )
        )
    return graph.apply("add", x, y)


def _sum_of(graph: Builder, terms: Sequence[int], dtype_of_zero: str) -> int:
    if not terms:
        return graph.constant(0, dtype_of_zero)
    dtype = _widest(graph, terms)
    return reduce(partial(_plus, graph), (graph.cast(x, dtype) for x in terms))


def _total(graph: Builder, gradients: list[_Gradient]) -> _Gradient:
    if len(gradients) == 1:
        return gradients[0]
    dtype = _widest(graph, [g.value for g in gradients])
    by_mask: dict[int | None, _Gradient] = {}
    for g in (_in_dtype(graph, g, dtype) for g in gradients):
        other = by_mask.get(g.mask)
        by_mask[g.mask] = _Gradient(_plus(graph, other.value, g.value), g.mask) if other else g
    if len(by_mask) == 1:
        return by_mask.popitem()[1]
    masks = [mask for mask in by_mask if mask is not None]
    everywhere, terms = None in by_mask, []
    for mask in masks:
        for opposite in graph.operands_of(mask, "logical_not"):
            if opposite in by_mask:  # the two branches of one `where`
                branches = by_mask.pop(opposite).value, by_mask.pop(mask).value
                terms.append(graph.apply("where", opposite, *branches))
                everywhere = True
    value = _sum_of(graph, terms + [_with_mask_applied(graph, g) for g in by_mask.values()], dtype)
    if everywhere:
        return _Gradient(value)
    return _Gradient(value, reduce(partial(graph.apply, "logical_or"), masks))
