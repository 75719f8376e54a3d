"""Turns a graph into what the engine runs (see csrc/fused/program.h)."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from .._operators.dtypes import BOOL, CODES, COMPLEX
from .formula import RECORDS
from .graph import Graph, Node, Number

_COST_OF_WHOLE_POWER = 3.0

# From float16 values, these give one that needs no rounding.
_EXACT = frozenset({"negative", "absolute", "copysign", "sign", "ceil", "floor", "trunc", "rint"})

_PASSING = ("twinned", "variable")
_MOVING = ("cast", "real", "imag", "from_parts")
LEAVES = ("input", "constant", "fed")


class Operation(NamedTuple):
    kernel: str
    dtype: str
    operands: tuple[int, ...]
    cost: float
    output: int = 0
    """Its position among the ufunc's operands, or zero if it has none."""
    errors: int = 0


class Code(NamedTuple):
    """Its values are numbered: the inputs, the parameters, the constants, then the operations.

    It holds every float16 as a float32.
    """

    signature: str
    parameters: str
    constants: list[np.generic]
    operations: list[Operation]


def is_small_whole(exponent: Number | None) -> bool:
    """Whether the kernel whole_power takes it. `power` has its own short ways from -2 to 3."""
    return type(exponent) is float and exponent.is_integer() and 3 <= abs(exponent - 0.5) <= 32.5


def reads(node: Node) -> tuple[int, ...]:
    """The operands that its value needs."""
    return (
        () if node.name == "fed" else node.operands[:1] if node.name in _PASSING else node.operands
    )


def cost_of(node: Node) -> float:
    record = RECORDS.get(node.name)
    if record is None:
        return float(node.name in _MOVING)
    return record.complex_cost if node.dtype in COMPLEX else record.cost


def in_order(graph: Graph, results: Sequence[int], given: Collection[int] = ()) -> list[int]:
    """The values that these results need beyond those given, depth first.

    The deeper operand goes first, which keeps few values alive, and a step mostly follows one of
    its operands, which is then still in the CPU's registers.
    """
    operands = list(map(reads, graph.nodes))
    depth: list[int] = []
    for own in operands:
        depth.append(1 + max([depth[x] for x in own]) if own else 0)
    done, order, pending = set(given), [], list(reversed(results))
    while pending:
        value = pending.pop()
        if value in done:
            continue
        if missing := [x for x in reversed(operands[value]) if x not in done]:
            pending += [value, *sorted(missing, key=depth.__getitem__)]
        else:
            done.add(value)
            order.append(value)
    return order


def _held(dtype: str) -> str:
    return "f" if dtype == "e" else dtype


def lower(
    graph: Graph,
    inputs: Sequence[int],
    parameters: Sequence[int],
    results: Sequence[int],
    order: Sequence[int],
) -> Code:
    nodes = graph.nodes
    constants = [value for value in order if nodes[value].name == "constant"]
    number = {value: n for n, value in enumerate((*inputs, *parameters, *constants))}
    first = len(number)
    operations: list[Operation] = []
    for value in order:
        node = nodes[value]
        if node.name in LEAVES:
            continue
        operands = tuple([number[x] for x in reads(node)])
        for kernel, dtype, cost in _kernels(graph, node):
            operations.append(Operation(kernel, dtype, operands, cost, 0, node.errors))
            operands = (first + len(operations) - 1,)
        number[value] = operands[0]

    for position, value in enumerate(results, len(inputs)):
        index = number[value] - first
        if index >= 0 and not operations[index].output:
            operations[index] = operations[index]._replace(output=position)
        else:
            operations.append(
                Operation("copy", _held(graph.dtype(value)), (number[value],), 1.0, position)
            )
    return Code(
        "->".join("".join(map(graph.dtype, side)) for side in (inputs, results)),
        "".join(_held(graph.dtype(value)) for value in parameters),
        [np.dtype(_held(nodes[value].dtype)).type(nodes[value].detail) for value in constants],
        operations,
    )


def _kernels(graph: Graph, node: Node) -> list[tuple[str, str, float]]:
    """Each with its dtype and cost. The first takes the operands, and a second its result."""
    if node.name in _PASSING:
        return []
    given = "".join(map(graph.dtype, node.operands))
    rounding = [("cast_to_f16", "f", 1.0)] if node.dtype == "e" else []
    if node.name == "cast":
        source, target = _held(given), _held(node.dtype)
        if given == "d" and rounding:
            return [("cast_to_f16", given, 1.0)]
        return [(f"cast_to_{CODES[target]}", source, 1.0)] * (source != target) + rounding
    if node.name in _MOVING:
        return [(node.name, node.dtype if node.dtype in COMPLEX else given, 1.0)]
    record = RECORDS[node.name]
    if node.name == "power" and is_small_whole(graph.constant_of(node.operands[1])):
        return [("whole_power", _held(node.dtype), _COST_OF_WHOLE_POWER), *rounding]
    if record.mixed_loops and given[0] != given[1]:
        given = record.mixed_loops[given[0].isupper()][:2]
    loop = f"{given}->{BOOL if record.predicate else node.dtype}"
    kernel, dtype = record.kernel_for(loop)
    is_exact = node.name in _EXACT or (record.selects and not record.primal)
    return [(kernel, _held(dtype), record.cost_of(loop)), *([] if is_exact else rounding)]
