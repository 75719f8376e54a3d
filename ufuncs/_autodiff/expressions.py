"""A gufunc's rule as an expression, which can be differentiated into another one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from .._operators.rule import Namespace, Value
from .._registry import RECORDS, UFUNCS
from .primitives import Primitive

Core = tuple[str, ...]
Pull = Callable[[int, "Node"], "Node | None"]

_add, _maximum = UFUNCS["add"], UFUNCS["maximum"]


class Node:
    """An array whose last axes are its core dimensions. It is an input if it has no function."""

    def __init__(
        self,
        core: Core,
        function: Callable[..., Any] | None = None,
        operands: Sequence[Any] = (),
        pull: Pull | None = None,
    ) -> None:
        self.core, self.function, self.operands = core, function, operands
        self.pull = pull
        """From a position and `g` to the gradient in that operand. A constant has none."""

    def evaluate(self, known: dict["Node", Any]) -> Any:
        if self not in known:
            assert self.function is not None
            values = [x.evaluate(known) if type(x) is Node else x for x in self.operands]
            known[self] = self.function(*values)
        return known[self]


Pair = tuple[Callable[..., Any], Callable[..., Any]]


def linear(pair: Pair, core: Core, x: Node, *rest: Any) -> Node:
    """Of a pair of functions ``forward(x, *rest)`` and ``transpose(g, x, *rest)``, the first."""
    return Node(
        core, pair[0], (x, *rest), lambda k, g: None if k else transposed(pair, g, x, *rest)
    )


def transposed(pair: Pair, g: Node, x: Node, *rest: Any) -> Node:
    return Node(
        x.core, pair[1], (g, x, *rest), lambda k, h: None if k else linear(pair, g.core, h, *rest)
    )


def _spread(g: Any, row: Any) -> Any:
    return np.broadcast_to(g[..., None], (*g.shape, row.shape[-1]))


_SUM = (partial(_add.reduce, axis=-1), _spread)


def _one_hot(label: Any, row: Any) -> Any:
    """Among equal logits only the label's slope is not positive. The kernel checks the labels."""
    return (UFUNCS["cross_entropy_grad"](1.0, np.zeros(row.shape[-1]), label) <= 0).astype(float)


def _along_rows(function: Callable[..., Any], is_per_row: Sequence[bool], *operands: Any) -> Any:
    pairs = zip(operands, is_per_row, strict=True)
    return function(*(np.asarray(x)[..., None] if flag else x for x, flag in pairs))


class Expressions(Namespace):
    """The `xp` that builds nodes. `primitive_named` gives an operator's primitive."""

    def __init__(self, primitive_named: Callable[[str], Primitive]) -> None:
        self._primitive_named = primitive_named

    def apply(self, name: str, *operands: Any) -> Value:
        nodes = [x.node if type(x) is Value else x for x in operands]
        return Value(self, self.call(self._primitive_named(name), *nodes))

    def sum(self, row: Value) -> Value:
        return Value(self, linear(_SUM, (), row.node))

    def mean(self, row: Value) -> Any:
        return self.sum(row) / Value(self, Node((), lambda x: x.shape[-1], (row.node,)))

    def one_hot(self, label: Value, row: Value) -> Value:
        return Value(self, Node(row.node.core, _one_hot, (label.node, row.node)))

    def constant_max(self, row: Value) -> Value:
        return Value(self, Node((), partial(_maximum.reduce, axis=-1), (row.node,)))

    def constant(self, x: Value) -> Value:
        return Value(self, Node(x.node.core, lambda value: value, (x.node,)))

    def call(self, primitive: Primitive, *operands: Any) -> Node:
        function, core = primitive.function, primitive.cores[-1]
        if primitive.signature is None:
            core = max((x.core for x in operands if type(x) is Node), key=len)
            is_per_row = [type(x) is Node and x.core != core for x in operands]
            function = partial(_along_rows, function, is_per_row)
        node = Node(core, function, operands)
        node.pull = partial(self._pull, primitive, node)
        return node

    def _pull(self, primitive: Primitive, node: Node, k: int, g: Node) -> Node | None:
        if k in primitive.fixed:
            return None
        record = RECORDS.get(primitive.name)
        if record and record.operands[k] in record.inline:
            terms = self.by_rule(primitive.name, k, g, node, node.operands)
        else:
            terms = self.call(primitive.gradient(k), g, *node.operands)
        return terms if terms.core == node.operands[k].core else linear(_SUM, (), terms)

    def by_rule(self, name: str, k: int, g: Node, y: Node, operands: Sequence[Any]) -> Node:
        """An operator's gradient in its k-th operand."""
        values = [Value(self, x) if type(x) is Node else x for x in (g, y, *operands)]
        node: Node = RECORDS[name].apply_rule(self, *values)[k].node
        return node

    def derivative(self, result: Node, g: Node, wanted: Node) -> Node | None:
        """The gradient in an input, from that in the result; None if it is zero."""
        depends = {wanted: True}
        _note_dependence(result, depends)
        arriving, add = {result: g}, self._primitive_named("add")
        for node in reversed(depends):
            if node is wanted or not depends[node] or node not in arriving:
                continue
            assert node.pull is not None
            for k, x in enumerate(node.operands):
                if _is_marked(x, depends) and (pulled := node.pull(k, arriving[node])):
                    arriving[x] = self.call(add, arriving[x], pulled) if x in arriving else pulled
        return arriving.get(wanted)


def _is_marked(x: Any, marks: Mapping[Node, bool]) -> bool:
    return type(x) is Node and marks[x]


def _note_dependence(node: Node, depends: dict[Node, bool]) -> None:
    """Adds each node after its operands, with whether a gradient passes from it to a marked one."""
    if node not in depends:
        operands = [x for x in node.operands if type(x) is Node] if node.pull else []
        for x in operands:
            _note_dependence(x, depends)
        depends[node] = any(depends[x] for x in operands)
