"""From a formula, or a derivative of one, to the graph for the operands of one call."""

from collections.abc import Sequence

from .._operators.dtypes import FLOATS
from .derivatives import differentiate, sum_of, working_dtype
from .formula import BY_SYMBOL, Definition, Derived, Formula, nested
from .functions import FUNCTIONS
from .numbers import Weak
from .promotion import Typed, Value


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
    if dtype not in FLOATS:
        raise TypeError("this fused function has no float result, so it has no gradient")
    # The formula has its dtypes already, so that of `g` cannot move a branch.
    upstream = [xp.node(seed, working_dtype(dtype)) for seed in seeds]
    if derived.kind == "tangent":
        pairs = zip(upstream, variables, strict=True)
        terms = [differentiate(graph, result.node, t, [x])[0] for t, x in pairs]
        return [sum_of(graph, [x for x in terms if x is not None], working_dtype(dtype))]
    found = [
        graph.constant(0, working_dtype(dtype)) if x is None else x
        for x in differentiate(graph, result.node, upstream[0], variables)
    ]
    if derived.kind != "gradient":
        return [result.node, *found] if derived.kind == "both" else found
    dtypes = (xp.common_dtype([result, inputs[split + k]]) for k in derived.positions)
    return list(map(graph.cast, found, dtypes))
