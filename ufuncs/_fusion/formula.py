"""What a function does, step by step, before any dtype is known. This is what a pickle holds."""

from typing import Any, NamedTuple

from .._operators import GRADIENTS, OPERATORS, Operator

MAX_ARGUMENTS = 31  # so that g, the arguments and all their gradients fit a ufunc's 64 operands
MAX_RESULTS = 32
MAX_STEPS = 4096

RECORDS: dict[str, Operator] = {
    record.name: record
    for record in (*OPERATORS.values(), *(r for entry in GRADIENTS.values() for r in entry if r))
}
"""The operators and gradients that a step may name."""

BY_SYMBOL = "symbol"
"""The detail of a step that was written with Python's operator, which keeps Python numbers so."""

# An `np.errstate` within a function has two bits for each flag. Zero leaves it to the caller.
FLAGS = ("divide", "over", "under", "invalid")
ACTIONS = ("ignore", "warn", "raise")
SILENT = 0b01010101


def settings_of(errors: int) -> dict[str, Any]:
    """The keywords for `np.errstate`."""
    codes = {flag: errors >> 2 * k & 3 for k, flag in enumerate(FLAGS)}
    return {flag: ACTIONS[code - 1] for flag, code in codes.items() if code}


def nested(outer: int, inner: int) -> int:
    is_set = (inner | inner >> 1) & SILENT
    return inner | outer & ~(is_set * 3)


class Step(NamedTuple):
    name: str
    """An operator's, "constant", "derived", or one of those in functions.py."""
    operands: tuple[int, ...] = ()
    detail: Any = None
    """A constant's Python number; for a function, its setting; for "derived", that and which of
    its results. An operator has None, BY_SYMBOL, or as SciPy's ufunc its loops' dtypes in order."""
    errors: int = 0


class Formula(NamedTuple):
    """Its values are numbered: the inputs, then one for each step."""

    inputs: int
    steps: tuple[Step, ...]
    """Each reads only earlier values."""
    results: tuple[int, ...]

    @property
    def outputs(self) -> int:
        return len(self.results)

    @property
    def size(self) -> int:
        return sum(x.detail[0].size if x.name == "derived" else 1 for x in self.steps)

    def pruned(self, results: tuple[int, ...]) -> "Formula":
        """With these results, and only the steps that they need."""
        needed = set(results)
        for value in reversed(range(self.inputs, self.inputs + len(self.steps))):
            if value in needed:
                needed.update(self.steps[value - self.inputs].operands)
        renamed, steps = {k: k for k in range(self.inputs)}, []
        for value, (name, operands, detail, errors) in enumerate(self.steps, self.inputs):
            if value in needed:
                renamed[value] = len(renamed)
                steps.append(Step(name, tuple([renamed[x] for x in operands]), detail, errors))
        return Formula(self.inputs, tuple(steps), tuple(renamed[x] for x in results))


class Derived(NamedTuple):
    """A derivative. It is worked out for each mix of dtypes, since those say what a step does.

    Its kind is one of these, each of which takes `g` or the tangents first, and then the operands:

    gradient    the gradients in the operands at these positions
    terms       the same in float32 or wider, to be summed
    both        the value, and then those terms
    tangent     the derivative along a tangent for each of these positions, in float32 or wider
    """

    kind: str
    positions: tuple[int, ...]
    of: "Formula | Derived"

    @property
    def inputs(self) -> int:
        return self.of.inputs + (len(self.positions) if self.kind == "tangent" else 1)

    @property
    def outputs(self) -> int:
        return 1 if self.kind == "tangent" else len(self.positions) + (self.kind == "both")

    @property
    def size(self) -> int:
        return self.of.size + 1


Definition = Formula | Derived


def single_call(name: str) -> Formula:
    """Of an operator or a gradient."""
    count = len(RECORDS[name].operands)
    return Formula(count, (Step(name, tuple(range(count))),), (count,))


class Recorder:
    """Collects the steps of a formula, each distinct one once."""

    def __init__(self, inputs: int, limit: int = MAX_STEPS) -> None:
        self.inputs, self._limit = inputs, limit
        self._steps: list[Step] = []
        self._known: dict[object, int] = {}
        self._size = 0

    def constant(self, number: complex) -> int:
        # By its text, since -0.0 equals 0.0 and 1.0 equals True.
        return self._add(
            hex(number) if type(number) is int else repr(number), Step("constant", (), number)
        )

    def step(self, name: str, *operands: int, detail: Any = None, errors: int = 0) -> int:
        step = Step(name, operands, detail, errors)
        # Two derivatives could be equal as tuples, and yet differ in the sign of a zero.
        key = (id(detail[0]), detail[1], operands, errors) if name == "derived" else step
        return self._add(key, step)

    def include(self, definition: Definition, operands: list[int], errors: int = 0) -> list[int]:
        """The results of a call of another fused ufunc."""
        if isinstance(definition, Derived):
            self._size += definition.size
            return [
                self.step("derived", *operands, detail=(definition, k), errors=errors)
                for k in range(definition.outputs)
            ]
        values = list(operands)
        for name, reads, detail, own in definition.steps:
            given = [values[x] for x in reads]
            values.append(
                self.constant(detail)
                if name == "constant"
                else self.step(name, *given, detail=detail, errors=nested(errors, own))
            )
        return [self.step("asarray", values[x]) for x in definition.results]

    def finish(self, results: list[int]) -> Formula:
        return Formula(self.inputs, tuple(self._steps), ()).pruned(tuple(results))

    def _add(self, key: object, step: Step) -> int:
        if key not in self._known:
            self._size += 1
            if self._size > self._limit:
                raise ValueError(
                    f"a fused function may have at most {self._limit} operations and constants; "
                    "split it into several"
                )
            self._known[key] = self.inputs + len(self._steps)
            self._steps.append(step)
        return self._known[key]
