"""A computation in which every value has its dtype, and every cast is written out."""

import math
from typing import Any, NamedTuple

from .._operators.dtypes import BOOL, COMPLEX, FLOATS
from .formula import MAX_STEPS, RECORDS

MAX_NODES = 64 * MAX_STEPS  # more than the gradients of any formula within MAX_STEPS take

Number = bool | int | float

_COMMUTATIVE = frozenset({"add", "multiply", "logical_and", "logical_or", "logical_xor"})

# Per operator, the position of an operand that has the result's dtype; None for a predicate.
_MODEL = {
    name: None
    if record.predicate
    else min(set(range(len(record.operands))) - set(record.fixed_positions))
    for name, record in RECORDS.items()
}


class Node(NamedTuple):
    """The call of an operator on operands of its loop's dtypes, or one of these:

    input, constant    `detail` is its position, or its number
    cast               to bools and integers, to floats, or between complex dtypes
    real, imag         a part of a complex value
    from_parts         a complex value, which is how every complex constant is written
    fed                a Python number that each call supplies; `detail` is a Feed
    twinned            the value of its first operand, with the derivatives of the second
    variable           its operand, as a value of its own in which to differentiate

    A fed value may have an operand too, which only its derivatives follow.
    """

    name: str
    dtype: str
    operands: tuple[int, ...] = ()
    detail: Any = None
    errors: int = 0


class Graph:
    """Holds each distinct value once, and after those that it reads."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.varies: list[bool] = []
        """Per value, whether it can differ from one element to the next."""
        self.errors = 0
        """Those of the steps that are added now."""
        self._known: dict[object, int] = {}

    def add(self, node: Node, key: object = None) -> int:
        key = key or node
        value = self._known.get(key)
        if value is None:
            value = self._known[key] = len(self.nodes)
            if value >= MAX_NODES:
                raise ValueError("this derivative has too many operations: split the function")
            self.nodes.append(node)
            self.varies.append(any(map(self.varies.__getitem__, node.operands)))
        return value

    def input(self, position: int, dtype: str, varies: bool) -> int:
        value = self.add(Node("input", dtype, (), position))
        self.varies[value] = varies
        return value

    def constant(self, number: Number, dtype: str) -> int:
        """The dtype must hold the number."""
        if dtype not in FLOATS:
            return self.add(Node("constant", dtype, (), int(number)))
        number = float(number)
        # By its text, since -0.0 equals 0.0 and NaN equals nothing.
        return self.add(
            Node("constant", dtype, (), number), (dtype, number.hex(), math.copysign(1, number))
        )

    def variable(self, value: int) -> int:
        return self.add(Node("variable", self.dtype(value), (value,), len(self.nodes)))

    def twinned(self, value: int, twin: int) -> int:
        return self.add(Node("twinned", self.dtype(value), (value, twin)))

    def call(self, name: str, *operands: int) -> int:
        model = _MODEL[name]
        dtype = BOOL if model is None else self.nodes[operands[model]].dtype
        # A complex product rounds one of its terms and not the other, so its order counts.
        if name in _COMMUTATIVE and dtype not in COMPLEX and operands[0] > operands[1]:
            operands = operands[::-1]
        return self.add(Node(name, dtype, operands, None, self.errors))

    def dtype(self, value: int) -> str:
        return self.nodes[value].dtype

    def constant_of(self, value: int) -> Number | None:
        node = self.nodes[value]
        return node.detail if node.name == "constant" else None

    def operands_of(self, value: int, name: str) -> tuple[int, ...]:
        """The operands of the value's step if that calls `name`, else none."""
        node = self.nodes[value]
        return node.operands if node.name == name else ()
