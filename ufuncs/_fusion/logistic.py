"""Knows the usual spellings of `sigmoid` and `softplus`, whose own slopes overflow in the tails."""

from .graph import Graph


def stable_twin(graph: Graph, name: str, operands: tuple[int, ...]) -> int | None:
    """The call in terms of those operators, if it is such a spelling."""
    if name == "log1p":
        inner = graph.operands_of(operands[0], "exp")
        return graph.call("softplus", *inner) if inner else None
    if name not in ("divide", "reciprocal", "log"):
        return None
    power = _added_to_one(graph, operands[-1])
    if power is None:
        return _log_of_sigmoid(graph, operands[0]) if name == "log" else None
    (exponent,) = graph.nodes[power].operands
    if name == "log":
        return graph.call("softplus", exponent)
    numerator = operands[0]
    if numerator == power:
        return graph.call("sigmoid", exponent)
    if power in (factors := graph.operands_of(numerator, "multiply")):
        other = factors[factors[0] == power]
        return graph.call("multiply", other, graph.call("sigmoid", exponent))
    negated = graph.operands_of(exponent, "negative") or (graph.call("negative", exponent),)
    share = graph.call("sigmoid", *negated)
    is_one = name == "reciprocal" or graph.constant_of(numerator) == 1
    return share if is_one else graph.call("multiply", numerator, share)


def _added_to_one(graph: Graph, value: int) -> int | None:
    """The exponential in ``1 + exp(x)``."""
    terms = graph.operands_of(value, "add")
    for one, power in (terms, terms[::-1]) if terms else ():
        if graph.constant_of(one) == 1 and graph.operands_of(power, "exp"):
            return power
    return None


def _log_of_sigmoid(graph: Graph, value: int) -> int | None:
    pair = graph.operands_of(value, "twinned")
    logit = graph.operands_of(pair[1], "sigmoid") if pair else ()
    return graph.call("log_sigmoid", *logit) if logit else None
