"""Turns a graph into what the engine runs (see csrc/fused/program.h)."""

from typing import NamedTuple, TypeGuard

from .._operators.dtypes import BOOL
from .graph import LOGICAL, RECORDS, Call, Graph, operand_dtypes

_COST_OF_WHOLE_POWER = 3.0

# Per comparison, the kernel for `where` on it, and the order in which that takes x1, x2, yes, no.
_WHERE_KERNELS = {
    "less": ("where_less", (0, 1, 2, 3)),
    "greater": ("where_less", (1, 0, 2, 3)),
    "less_equal": ("where_less_equal", (0, 1, 2, 3)),
    "greater_equal": ("where_less_equal", (1, 0, 2, 3)),
    "equal": ("where_equal", (0, 1, 2, 3)),
    "not_equal": ("where_equal", (0, 1, 3, 2)),
}


class _Choice(NamedTuple):
    kernel: str
    operands: list[tuple[int, bool]]
    """Each value of the graph, and whether it is a constant to be taken as an integer."""
    cost: float


class Operation(NamedTuple):
    kernel: str
    on_bools: bool
    operands: tuple[int, ...]
    cost: float
    output: int = 0
    """Its position among the ufunc's operands, or zero if it has none."""


class Code(NamedTuple):
    """Its values are numbered: the inputs, the constants, then the operations."""

    inputs: int
    constants: list[float | int]
    operations: list[Operation]
    boolean_outputs: list[bool]


def is_small_whole(exponent: float | None) -> TypeGuard[float]:
    """Whether the kernel whole_power takes it. `power` has its own short ways from -2 to 3."""
    return exponent is not None and exponent.is_integer() and 3 <= abs(exponent - 0.5) <= 32.5


def lower(graph: Graph) -> Code:
    steps = list(enumerate(graph.steps, graph.inputs))
    floats = {value: step for value, step in steps if isinstance(step, float)}
    choices = {value: _choose(graph, step) for value, step in steps if isinstance(step, Call)}
    # A comparison that has become part of a `where` may be needed no more.
    needed = {*graph.results, *(x for choice in choices.values() for x, _ in choice.operands)}
    choices = {value: choice for value, choice in choices.items() if value in needed}

    integers = {x for c in choices.values() for x, is_integer in c.operands if is_integer}
    constants = [*floats.values(), *(int(floats[value]) for value in integers)]
    places = [
        *((value, False) for value in (*range(graph.inputs), *floats)),
        *((value, True) for value in integers),
        *((value, False) for value in choices),
    ]
    number = {place: n for n, place in enumerate(places)}
    operations = {
        value: Operation(kernel, kernel in LOGICAL, tuple(number[x] for x in operands), cost)
        for value, (kernel, operands, cost) in choices.items()
    }
    copies = []
    for position, value in enumerate(graph.results, graph.inputs):
        if value in operations and not operations[value].output:
            operations[value] = operations[value]._replace(output=position)
        else:
            source = (number[value, False],)
            copies.append(Operation("copy", graph.is_boolean(value), source, 1.0, position))
    booleans = [graph.is_boolean(value) for value in graph.results]
    return Code(graph.inputs, constants, [*operations.values(), *copies], booleans)


def _choose(graph: Graph, call: Call) -> _Choice:
    record, dtypes = RECORDS[call.name], operand_dtypes(call.name)
    operands = [
        (x, dtype not in ("T", BOOL)) for x, dtype in zip(call.operands, dtypes, strict=True)
    ]
    first, last = graph.step(call.operands[0]), graph.step(call.operands[-1])
    if call.name == "power" and isinstance(last, float) and is_small_whole(last):
        return _Choice("whole_power", operands, _COST_OF_WHOLE_POWER)
    if call.name == "where" and isinstance(first, Call) and first.name in _WHERE_KERNELS:
        kernel, order = _WHERE_KERNELS[first.name]
        values = (*first.operands, *call.operands[1:])
        return _Choice(kernel, [(values[k], False) for k in order], record.cost)
    return _Choice(record.kernel or record.name, operands, record.cost)
