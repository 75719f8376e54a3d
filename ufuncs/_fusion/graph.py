"""An elementwise computation as a list of steps, and the builder that simplifies it as it grows.

Values are numbered: the inputs, then one for each step. A value is a float or a bool.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .._operators import GRADIENTS, OPERATORS
from .._operators.dtypes import BOOL, FLOATS
from .._operators.record import Operator

MAX_ARGUMENTS = 31  # so that g, the arguments and all their gradients fit a ufunc's 64 operands
MAX_RESULTS = 32
MAX_STEPS = 4096
MAX_DERIVED_STEPS = 32 * MAX_STEPS  # more than the gradients of any graph within MAX_STEPS take

RECORDS: dict[str, Operator] = {
    record.name: record
    for record in (*OPERATORS.values(), *(r for entry in GRADIENTS.values() for r in entry if r))
    if set(FLOATS) <= set(record.dtypes)
}
"""The operators and gradients that a step may name."""

LOGICAL = frozenset({"logical_and", "logical_or", "logical_xor", "logical_not"})
_COMMUTATIVE = frozenset({"add", "multiply", "logical_and", "logical_or", "logical_xor"})


class Call(NamedTuple):
    name: str
    operands: tuple[int, ...]


Step = float | Call


class Graph(NamedTuple):
    inputs: int
    steps: tuple[Step, ...]
    """Each reads only earlier values, and is needed for some result."""
    results: tuple[int, ...]

    def step(self, value: int) -> Step | None:
        return self.steps[value - self.inputs] if value >= self.inputs else None

    def is_boolean(self, value: int) -> bool:
        return _gives_bool(self.step(value))


def _gives_bool(step: Step | None) -> bool:
    return isinstance(step, Call) and RECORDS[step.name].predicate


def _is_whole(number: float | None) -> bool:
    return number is not None and number.is_integer() and abs(number) < 2.0**63


def operand_dtypes(name: str) -> list[str]:
    """Per operand, a NumPy type character; "T" for the float that the program computes in."""
    record = RECORDS[name]
    return [record.fixed.get(x, BOOL if name in LOGICAL else "T") for x in record.operands]


class Builder:
    """Makes each distinct value once. Its rewrites never change a bit of a result."""

    def __init__(self, inputs: int, limit: int) -> None:
        self.inputs, self.limit = inputs, limit
        self.steps: list[Step | None] = [None] * inputs
        self._known: dict[str | Call, int] = {}

    def constant(self, number: float) -> int:
        # By its text, since -0.0 equals 0.0 and NaN equals nothing.
        return self._add(f"{number.hex()}{math.copysign(1, number)}", number)

    def boolean(self, truth: bool) -> int:
        return self.truth(self.constant(float(truth)))

    def constant_of(self, value: int) -> float | None:
        step = self.steps[value]
        return step if isinstance(step, float) else None

    def operands_of(self, value: int, name: str) -> tuple[int, ...]:
        """The operands of the value's step if that calls `name`, else none."""
        step = self.steps[value]
        return step.operands if isinstance(step, Call) and step.name == name else ()

    def is_boolean(self, value: int) -> bool:
        return _gives_bool(self.steps[value])

    def truth(self, value: int) -> int:
        if self.is_boolean(value):
            return value
        return self._call("not_equal", value, self.constant(0.0))

    def number(self, value: int) -> int:
        if not self.is_boolean(value):
            return value
        return self.apply("where", value, self.constant(1.0), self.constant(0.0))

    def apply(self, name: str, *given: int) -> int:
        """Calls an operator, with bools and floats converted to what it takes."""
        if name == "where" and self.is_boolean(given[1]) and self.is_boolean(given[2]):
            otherwise = self.apply("logical_and", self.apply("logical_not", given[0]), given[2])
            return self.apply("logical_or", self.apply("logical_and", *given[:2]), otherwise)
        operands = []
        for value, dtype in zip(given, operand_dtypes(name), strict=True):
            if dtype not in ("T", BOOL) and not _is_whole(self.constant_of(value)):
                raise TypeError(f"the integer operand of {name} must be a constant whole number")
            operands.append(self.truth(value) if dtype == BOOL else self.number(value))
        simpler = self._simplified(name, operands[0], operands[-1], operands)
        return self._call(name, *operands) if simpler is None else simpler

    def include(self, graph: Graph, arguments: Sequence[int]) -> list[int]:
        """Adds another graph's steps. Returns what each of its values is called here."""
        values = [self.number(argument) for argument in arguments]
        for step in graph.steps:
            if isinstance(step, Call):
                values.append(self.apply(step.name, *(values[x] for x in step.operands)))
            else:
                values.append(self.constant(step))
        return values

    def finish(self, results: Sequence[int]) -> Graph:
        """The steps that these results need, depth first.

        The deeper operand goes first, which keeps few values alive, and a step mostly follows
        one of its operands, which is then still in the CPU's registers.
        """
        depth: list[int] = []
        for step in self.steps:
            depth.append(1 + max(depth[x] for x in step.operands) if isinstance(step, Call) else 0)
        renamed = {k: k for k in range(self.inputs)}
        steps: list[Step] = []
        pending = list(reversed(results))
        while pending:
            value = pending.pop()
            step = self.steps[value]
            if step is None or value in renamed:
                continue
            if isinstance(step, Call):
                if missing := [x for x in reversed(step.operands) if x not in renamed]:
                    pending += [value, *sorted(missing, key=depth.__getitem__)]
                    continue
                step = Call(step.name, tuple(renamed[x] for x in step.operands))
            renamed[value] = len(renamed)
            steps.append(step)
        return Graph(self.inputs, tuple(steps), tuple(renamed[x] for x in results))

    def _call(self, name: str, *operands: int) -> int:
        call = Call(name, tuple(sorted(operands)) if name in _COMMUTATIVE else operands)
        return self._add(call, call)

    def _add(self, key: str | Call, step: Step) -> int:
        if key not in self._known:
            if len(self._known) >= self.limit:
                raise ValueError(
                    f"a fused function may have at most {self.limit} operations and constants; "
                    "split it into several"
                )
            self._known[key] = len(self.steps)
            self.steps.append(step)
        return self._known[key]

    def _simplified(self, name: str, x: int, y: int, operands: Sequence[int]) -> int | None:
        """Something cheaper for the same value, if there is. x and y are the first and last."""
        if name in ("negative", "logical_not") and (inner := self.operands_of(x, name)):
            return inner[0]
        if name == "where" and (inner := self.operands_of(x, "logical_not")):
            return self.apply("where", inner[0], y, operands[1])
        if name in ("logical_and", "logical_or") and x == y:
            return x
        if name == "add" and x == y:  # a chain would have to store x to load it again
            return self.apply("multiply", x, self.constant(2.0))
        if name == "power":
            return self._simplified_power(x, self.constant_of(y))
        if name in ("multiply", "divide"):
            return self._simplified_product(name, x, y)
        if name in ("add", "subtract") and (inner := self.operands_of(y, "negative")):
            return self.apply("subtract" if name == "add" else "add", x, inner[0])
        if name in ("add", "square", "absolute") and (inner := self.operands_of(x, "negative")):
            return (
                self.apply("subtract", y, inner[0]) if name == "add" else self.apply(name, *inner)
            )
        if name == "negative":
            return self._simplified_negation(x)
        return None

    def _simplified_power(self, x: int, exponent: float | None) -> int | None:
        if exponent == 2:
            return self.apply("square", x)
        if exponent == -1:
            return self.apply("divide", self.constant(1.0), x)
        return x if exponent == 1 else None

    def _simplified_product(self, name: str, x: int, y: int) -> int | None:
        if name == "multiply" and x == y:
            return self.apply("square", x)
        if name == "multiply" and self.constant_of(x) is not None:
            x, y = y, x
        factor = self.constant_of(y)
        if factor in (1, -1):
            return x if factor == 1 else self.apply("negative", x)
        # The reciprocal of a power of two is exact, if it is a normal float32.
        if name == "divide" and factor and abs(math.frexp(factor)[0]) == 0.5:
            is_normal = 2.0**-126 <= abs(factor) <= 2.0**126
            return self.apply("multiply", x, self.constant(1 / factor)) if is_normal else None
        # A sign moves outwards, where a sum or a constant may absorb it.
        if inner := self.operands_of(x, "negative"):
            return self.apply("negative", self.apply(name, inner[0], y))
        if inner := self.operands_of(y, "negative"):
            return self.apply("negative", self.apply(name, x, inner[0]))
        return None

    def _simplified_negation(self, x: int) -> int | None:
        number, step = self.constant_of(x), self.steps[x]
        if number is not None:
            return self.constant(-number)
        if isinstance(step, Call) and step.name in ("multiply", "divide"):
            a, b = step.operands
            if self.constant_of(a) is not None:
                return self._call(step.name, self.apply("negative", a), b)
            if self.constant_of(b) is not None:
                return self._call(step.name, a, self.apply("negative", b))
        return None
