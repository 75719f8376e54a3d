"""From a formula, or a derivative of one, to the graph for the operands of one call."""

from collections.abc import Sequence

from .._operators.dtypes import COMPLEX, PART
from .derivatives import INEXACT, differentiate, push_forward, working_dtype
from .formula import BY_SYMBOL, RECORDS, Definition, Derived, Formula, nested, single_call
from .functions import FUNCTIONS
from .numbers import Weak
from .promotion import Typed, Value
from .simplifier import WHOLE


def expand(xp: Typed, definition: Definition, inputs: Sequence[Value]) -> list[Value]:
    """Its results."""
    if isinstance(definition, Formula):
        return _steps(xp, definition, inputs)
    return [xp.like(node, inputs) for node in _derivative(xp, definition, inputs)]


def _steps(xp: Typed, formula: Formula, inputs: Sequence[Value]) -> list[Value]:
    values, outer = list(inputs), xp.graph.errors
    derived: dict[object, list[Value]] = {}
    for name, reads, detail, errors in formula.steps:
        xp.graph.errors = nested(outer, errors) if outer else errors
        operands = [values[x] for x in reads]
        if name == "constant":
            values.append(Weak(detail))
        elif name == "derived":
            key = (id(detail[0]), reads, errors)
            derived[key] = derived.get(key) or expand(xp, detail[0], operands)
            values.append(derived[key][detail[1]])
        elif name in FUNCTIONS:
            values.append(FUNCTIONS[name].typed(xp, detail, *operands))
        elif (primal := RECORDS[name].primal) and any(map(xp.is_complex, operands)):
            gradient = Derived("gradient", (primal[1],), single_call(primal[0].name))
            values += expand(xp, gradient, operands)
        elif detail is None:
            values.append(xp.call(name, *operands))
        elif detail == BY_SYMBOL:
            values.append(xp.by_symbol(name, *operands))
        else:
            values.append(xp.by_scipy(name, operands, detail))
    xp.graph.errors = outer
    return [values[x] for x in formula.results]


def _derivative(xp: Typed, derived: Derived, inputs: Sequence[Value]) -> list[int]:
    graph, split = xp.graph, len(inputs) - derived.of.inputs
    seeds, operands, variables = inputs[:split], list(inputs[split:]), []
    for k in derived.positions:
        operands[k], node = xp.variable(operands[k])
        variables.append(node)
    result = xp.strong(*expand(xp, derived.of, operands))
    dtype = xp.dtype(result)
    if dtype not in INEXACT:
        raise TypeError("this fused function has no float result, so it has no gradient")
    # The formula has its dtypes already, so that of `g` cannot move a branch.
    own = [_of_kind(working_dtype(dtype), graph.dtype(x)) for x in variables]
    if derived.kind == "tangent":
        return [push_forward(graph, result.node, list(map(xp.node, seeds, own)), variables)]
    if xp.is_complex(seeds[0]) and dtype not in COMPLEX:
        raise TypeError("g is complex and the result is real: pass g.real")
    g = xp.node(seeds[0], working_dtype(dtype))
    found = [
        graph.constant(0, code) if x is None else x
        for x, code in zip(differentiate(graph, result.node, g, variables), own, strict=True)
    ]
    if derived.kind != "gradient":
        return [result.node, *found] if derived.kind == "both" else found
    dtypes = (xp.common_dtype([result, inputs[split + k]]) for k in derived.positions)
    return list(map(graph.cast, found, map(_of_kind, dtypes, own)))


def _of_kind(dtype: str, model: str) -> str:
    """The dtype of this precision that is complex if the model is, and otherwise real."""
    real = PART.get(dtype, dtype)
    return WHOLE[working_dtype(real)] if model in COMPLEX else real
