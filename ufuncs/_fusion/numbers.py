"""Python numbers. What a formula computes from them alone, Python computes, before each call.

A graph is built with the numbers of one call at hand. Whatever it then relies on, such as that a
power is an int, is noted beside the step, and a call for which that does not hold gets another.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .formula import settings_of


class Weak(NamedTuple):
    value: Any
    slot: int | None = None
    """Its place among the arguments and the steps of the prelude. A constant needs none."""
    node: int | None = None
    """For a float or complex with a slot, the same in the graph, through which derivatives go."""


class Feed(NamedTuple):
    """A real number of the prelude, as the graph takes it."""

    slot: int
    dtype: str
    errors: int

    def convert(self, number: Any) -> np.generic:
        """For one that does not simply fit, with NumPy's warning or error."""
        with np.errstate(**settings_of(self.errors)):
            converted: np.generic = np.dtype(self.dtype).type(number)
        return converted


class Computed(NamedTuple):
    function: Callable[..., Any] | None
    """None for a constant, which is then the one operand."""
    operands: tuple[Any, ...]
    expected: Any
    """The result's type, or the very result."""


class Prelude:
    def __init__(self, arguments: int) -> None:
        self.steps: list[Computed] = []
        self._arguments = arguments
        self._known: dict[Computed, int] = {}

    def slot_of(self, number: Weak) -> int:
        if number.slot is not None:
            return number.slot
        self.steps.append(Computed(None, (number.value,), None))
        return self._arguments + len(self.steps) - 1

    def compute(self, function: Callable[..., Any], operands: Sequence[Weak]) -> Weak:
        value = function(*[x.value for x in operands])
        return Weak(value, self._slot(function, operands, type(value)))

    def holds(self, test: Callable[..., Any], *operands: Weak) -> bool:
        """An answer on which the graph may rely."""
        answer = bool(test(*[x.value for x in operands]))
        self._slot(test, operands, answer)
        return answer

    def _slot(
        self, function: Callable[..., Any], operands: Sequence[Weak], expected: Any
    ) -> int | None:
        if all(x.slot is None for x in operands):
            return None
        step = Computed(function, tuple(map(self.slot_of, operands)), expected)
        if step not in self._known:
            self._known[step] = self._arguments + len(self.steps)
            self.steps.append(step)
        return self._known[step]
