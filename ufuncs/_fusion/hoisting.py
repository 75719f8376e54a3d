"""Computes first, at its own shape, what varies along few of the result's axes.

In ``exp(-a * a) * sin(b)`` on a grid, the two functions then run once for each row and column.
"""

import math
from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from .. import _kernels
from .formula import MAX_ARGUMENTS
from .graph import Graph
from .lowering import LEAVES, cost_of, in_order, lower, reads

Shape = tuple[int, ...]
Stage = tuple[_kernels.Routine, tuple[int, ...]]
"""A routine, and its inputs among the operands and the results of the stages before it."""

_MUCH_SMALLER = 4
_MOST_OPERANDS = 2 * MAX_ARGUMENTS + 1

# In additions of one element: a further stage, and the reading of each of its results.
_COST_OF_STAGE, _COST_OF_READING = 20_000, 1.0


class Hoister:
    def __init__(
        self,
        graph: Graph,
        inputs: Sequence[int],
        parameters: Sequence[int],
        results: Sequence[int],
        order: Sequence[int],
    ) -> None:
        self._graph, self._inputs, self._parameters = graph, inputs, parameters
        self._results, self._order = results, order
        self._known: dict[object, list[Stage]] = {}

    def __call__(self, shapes: Sequence[Shape]) -> list[Stage]:
        """The stages for operands of these shapes, of which the last gives the results; or none."""
        whole, nodes = np.broadcast_shapes(*shapes)[::-1], self._graph.nodes
        # A set of axes has a bit for each, from the last.
        axes = {
            value: sum(1 << k for k, n in enumerate(reversed(shape)) if n > 1)
            for value, shape in zip(self._inputs, shapes, strict=True)
        }
        for value in self._order:
            axes[value] = reduce(or_, [axes[x] for x in reads(nodes[value])], 0)
        size = {
            own: math.prod(n for k, n in enumerate(whole) if own >> k & 1)
            for own in set(axes.values())
        }
        steps = [x for x in self._order if nodes[x].name not in LEAVES and axes[x]]
        needed = {
            *self._results,
            *(x for v in steps for x in reads(nodes[v]) if axes[x] != axes[v]),
        }

        groups, total = [], math.prod(whole)
        for own in sorted(size, key=size.__getitem__):
            members = [value for value in steps if axes[value] == own]
            kept = tuple(value for value in members if value in needed)
            saved = sum(cost_of(nodes[x]) for x in members) - _COST_OF_READING * len(kept)
            if size[own] * _MUCH_SMALLER <= total and saved * total > _COST_OF_STAGE:
                groups.append(kept)
        operands = len(self._inputs) + sum(map(len, groups)) + len(self._results)
        if not groups or operands > _MOST_OPERANDS:
            return []
        key = tuple(groups)
        return self._known.get(key) or self._known.setdefault(key, self._stages(groups))

    def _stages(self, groups: Sequence[Sequence[int]]) -> list[Stage]:
        graph, at_hand, stages = self._graph, list(self._inputs), []
        for results in (*groups, self._results):
            order = in_order(graph, results, at_hand)
            used = {x for value in order for x in reads(graph.nodes[value])}
            # The last takes every operand, since they all have a say in the result's shape.
            chosen = [k for k, x in enumerate(at_hand) if x in used or results is self._results]
            code = lower(graph, [at_hand[k] for k in chosen], self._parameters, results, order)
            stages.append((_kernels.Routine(code), tuple(chosen)))
            at_hand += results
        return stages
