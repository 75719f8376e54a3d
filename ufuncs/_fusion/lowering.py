"""Turns a graph into what the engine runs (see csrc/fused/program.h)."""

from typing import NamedTuple, TypeGuard

import numpy as np

from .._operators.dtypes import BOOL
from .graph import LOGICAL, RECORDS, Call, Graph, operand_dtypes

_COST_OF_WHOLE_POWER = 3.0


class _Choice(NamedTuple):
    kernel: str
    operands: list[tuple[int, bool]]
    """Each value of the graph, and whether it is a constant to be taken as an integer."""
    cost: float


class Operation(NamedTuple):
    kernel: str
    dtype: str
    operands: tuple[int, ...]
    cost: float
    output: int = 0
    """Its position among the ufunc's operands, or zero if it has none."""
    errors: int = 0
    """Two bits each for divide, overflow, underflow, invalid: inherit, ignore, warn, raise."""


class Code(NamedTuple):
    """Its values are numbered: the inputs, the parameters, the constants, then the operations."""

    signature: str
    parameters: str
    constants: list[np.generic]
    operations: list[Operation]


def is_small_whole(exponent: float | None) -> TypeGuard[float]:
    """Whether the kernel whole_power takes it. `power` has its own short ways from -2 to 3."""
    return exponent is not None and exponent.is_integer() and 3 <= abs(exponent - 0.5) <= 32.5


def lower(graph: Graph, dtype: str) -> Code:
    real = "d" if dtype == "d" else "f"
    steps = list(enumerate(graph.steps, graph.inputs))
    floats = {value: step for value, step in steps if isinstance(step, float)}
    choices = {value: _choose(graph, step) for value, step in steps if isinstance(step, Call)}

    integers = {x for c in choices.values() for x, is_integer in c.operands if is_integer}
    with np.errstate(all="ignore"):
        constants: list[np.generic] = [*np.array([*floats.values()]).astype(real)]
    constants += [np.int64(floats[value]) for value in integers]
    places = [
        *((value, False) for value in (*range(graph.inputs), *floats)),
        *((value, True) for value in integers),
        *((value, False) for value in choices),
    ]
    number = {place: n for n, place in enumerate(places)}
    operations = {
        value: Operation(
            kernel, BOOL if kernel in LOGICAL else real, tuple(number[x] for x in operands), cost
        )
        for value, (kernel, operands, cost) in choices.items()
    }
    copies = []
    for position, value in enumerate(graph.results, graph.inputs):
        if value in operations and not operations[value].output:
            operations[value] = operations[value]._replace(output=position)
        else:
            source = (number[value, False],)
            copies.append(
                Operation("copy", BOOL if graph.is_boolean(value) else real, source, 1.0, position)
            )
    outputs = "".join(BOOL if graph.is_boolean(value) else dtype for value in graph.results)
    signature = f"{dtype * graph.inputs}->{outputs}"
    return Code(signature, "", constants, [*operations.values(), *copies])


def _choose(graph: Graph, call: Call) -> _Choice:
    record, dtypes = RECORDS[call.name], operand_dtypes(call.name)
    operands = [
        (x, dtype not in ("T", BOOL)) for x, dtype in zip(call.operands, dtypes, strict=True)
    ]
    last = graph.step(call.operands[-1])
    if call.name == "power" and isinstance(last, float) and is_small_whole(last):
        return _Choice("whole_power", operands, _COST_OF_WHOLE_POWER)
    return _Choice(record.kernel or record.name, operands, record.cost)
