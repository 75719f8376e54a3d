"""The row gufuncs, alone and with their gradients, from rows of 3 to one row of 10M."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf
from ufuncs import gradients

from ..inputs import sample
from ..row import OURS, Function, Row, Side

OPERATORS = ("softmax", "log_softmax", "logsumexp", "layer_norm", "rms_norm")
PARAMETERS = {"layer_norm": 2, "rms_norm": 1}
EPS = 1e-5

# The size, the shape and the axis of the rows.
CASES: tuple[tuple[str, tuple[int, ...], int], ...] = (
    ("16", (17,), 0),
    ("16K", (125, 129), 1),
    ("1M", (333_337, 3), 1),
    ("1M", (100_003, 10), 1),
    ("1M", (10_001, 100), 1),
    ("1M", (1001, 999), 1),
    ("1M", (20, 50_257), 1),
    ("1M", (999, 1001), 0),
    ("1M", (16, 21, 3001), 1),
    ("16M", (3907, 4095), 1),
    ("10M", (10_000_019,), 0),
)
HALF_CASE = ("1M", (1001, 999), 1)


@dataclass(frozen=True)
class Work:
    """One operator along one axis, as each library spells it. The inputs are g, x, weight, bias."""

    name: str
    shape: tuple[int, ...]
    axis: int
    backward: bool

    def inputs(self, dtype: str) -> tuple[Any, ...]:
        length = self.shape[self.axis]
        others = self.shape[: self.axis] + self.shape[self.axis + 1 :]
        g = sample(others if self.name == "logsumexp" else self.shape, dtype, (-1.0, 1.0), 3)
        count = PARAMETERS.get(self.name, 0)
        parameters = (sample((length,), dtype, (0.5, 1.5), 1 + k) for k in range(count))
        return *((g,) if self.backward else ()), sample(self.shape, dtype), *parameters

    @property
    def is_last(self) -> bool:
        return self.axis == len(self.shape) - 1

    def spread(self, parameter: Any) -> Any:
        """A weight or bias that broadcasts along the axis."""
        return (
            parameter
            if self.is_last
            else parameter.reshape(-1, *[1] * (len(self.shape) - 1 - self.axis))
        )

    def ours(self, library: ModuleType, *inputs: Any) -> Side:
        op, count = getattr(uf, self.name), PARAMETERS.get(self.name, 0)
        operands = (*inputs[self.backward :], *[EPS] * bool(count))
        keywords: dict[str, Any] = {"axis": self.axis}
        if count:
            keywords = {"axes": [self.axis, *[0] * count, (), self.axis]}
        keywords = {} if self.is_last else keywords
        if not self.backward:
            return Side(partial(op, **keywords), operands)
        return Side(
            lambda g: (op(*operands, **keywords), *gradients.vjp(op, g, *operands, **keywords)),
            inputs[:1],
        )

    def differentiated(self, function: Function, library: ModuleType, *inputs: Any) -> Side:
        side: Side = (
            library.backward(function, tuple(range(len(inputs) - 1)), *inputs)
            if self.backward
            else library.forward(function, *inputs)
        )
        return side

    def formula(self, rsqrt: Function, x: Any, weight: Any, bias: Any = None) -> Any:
        """A norm, for a library that fuses or that has none for this axis."""
        if bias is not None:
            x = x - x.mean(self.axis, keepdims=True)
        y = x * rsqrt((x * x).mean(self.axis, keepdims=True) + EPS) * self.spread(weight)
        return y if bias is None else y + self.spread(bias)

    def torch(self, library: ModuleType, *inputs: Any) -> Side:
        op, axis, shape = getattr(library.torch, self.name), self.axis, (self.shape[self.axis],)

        def norm(x: Any, *parameters: Any) -> Any:
            if self.is_last:
                return op(x, shape, *parameters, EPS)
            return op(x.movedim(axis, -1), shape, *parameters, EPS).movedim(-1, axis)

        function = norm if self.name in PARAMETERS else partial(op, dim=axis)
        return self.differentiated(function, library, *inputs)

    def torch_formula(self, library: ModuleType, *inputs: Any) -> Side:
        if self.is_last or self.name not in PARAMETERS:
            raise NotImplementedError
        return self.differentiated(partial(self.formula, library.torch.rsqrt), library, *inputs)

    def jax(self, library: ModuleType, *inputs: Any) -> Side:
        if self.name in PARAMETERS:
            function = partial(self.formula, library.jax.lax.rsqrt)
        else:
            function = partial(getattr(library.jax.nn, self.name), axis=self.axis)
        return self.differentiated(function, library, *inputs)

    def scipy(self, library: ModuleType, *inputs: Any) -> Side:
        if self.backward or self.name in PARAMETERS:
            raise NotImplementedError
        return Side(partial(getattr(library.special, self.name), axis=self.axis), inputs)

    def numpy(self, library: ModuleType, *inputs: Any) -> Side:
        return Side(self.by_hand, inputs)

    def by_hand(self, *inputs: Any) -> Any:
        g, operands = (inputs[0], inputs[1:]) if self.backward else (None, inputs)
        function: Function = self.norm_by_hand if self.name in PARAMETERS else self.softmax_by_hand
        return function(g, *operands)

    def total(self, x: Any) -> Any:
        return np.add.reduce(x, self.axis, keepdims=True)

    def softmax_by_hand(self, g: Any, x: Any) -> Any:
        peak = np.maximum.reduce(x, self.axis, keepdims=True)
        x = x - peak
        e = np.exp(x)
        total = self.total(e)
        if self.name == "softmax":
            e /= total
            return e if g is None else (e, e * (g - self.total(g * e)))
        if self.name == "log_softmax":
            x -= np.log(total)
            return x if g is None else (x, g - e * (self.total(g) / total))
        y = (peak + np.log(total)).squeeze(self.axis)
        return y if g is None else (y, e * (g.reshape(total.shape) / total))

    def norm_by_hand(self, g: Any, x: Any, weight: Any, bias: Any = None) -> Any:
        length, weight = x.shape[self.axis], self.spread(weight)
        if bias is not None:
            x = x - self.total(x) / length
        gain = (self.total(x * x) / length + EPS) ** -0.5
        z = x * gain
        y = z * weight
        if bias is not None:
            y += self.spread(bias)
        if g is None:
            return y
        h = g * weight
        dx = h - z * (self.total(h * z) / length)
        if bias is not None:
            dx -= self.total(h) / length
        dx *= gain
        others = tuple(k for k in range(x.ndim) if k != self.axis)
        return y, dx, (g * z).sum(others), *(() if bias is None else (g.sum(others),))

    def reference(self, *inputs: Any) -> Any:
        # Long double would take seconds on the largest inputs, so there float64 checks itself.
        wider = inputs[-1].itemsize == 8 and inputs[self.backward].size < 2_000_000
        return self.by_hand(*(a.astype(np.longdouble if wider else np.float64) for a in inputs))


def rows() -> Iterator[Row]:
    cases = [*product(CASES, ("float32", "float64")), (HALF_CASE, "float16")]
    for ((size, shape, axis), dtype), name, backward in product(cases, OPERATORS, (False, True)):
        work = Work(name, shape, axis, backward)
        layout = "x".join(map(str, shape)) + ("" if work.is_last else f" axis {axis}")
        yield Row(
            name,
            dtype,
            size,
            layout + (" gradient" if backward else ""),
            partial(work.inputs, dtype),
            {
                OURS: work.ours,
                "numpy": work.numpy,
                "scipy": work.scipy,
                "torch": work.torch,
                "torch:formula": work.torch_formula,
                "jax": work.jax,
            },
            work.reference,
            # A gradient's terms cancel, and the check counts its error against what is left.
            tolerance=64 if backward else 16,
            streams=True,
        )
