"""The ufunc methods and `where=`, which NumPy feeds to a loop in pieces, against NumPy."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from ..elementwise import Inputs, Shape
from ..inputs import SIZES, sample
from ..row import OURS, Function, Row, Side

SIZE = "1M"
COUNT = SIZES[SIZE]
SLOTS = 100_003
SEGMENT = 10

# Per operator: dtypes, and values that neither cancel in a sum nor overflow in a product.
CASES = {
    "add": (("float32", "float64", "int32"), (1.0, 10.0)),
    "multiply": (("float64",), (0.999, 1.001)),
    "maximum": (("float32", "float64", "int32"), (-1e6, 1e6)),
    "logical_or": (("bool",), (0.0, 1.0)),
    "bitwise_xor": (("int64",), (-1e6, 1e6)),
}

AXES: dict[str, tuple[Shape, int]] = {
    "whole": ((COUNT,), 0),
    "axis 0": ((1001, 999), 0),
    "axis 1": ((1001, 999), 1),
    "thin axis 0": ((333_337, 3), 0),
    "thin axis 1": ((333_337, 3), 1),
}


def rows() -> Iterator[Row]:
    for name, (dtypes, bounds) in CASES.items():
        for dtype in dtypes:
            yield from _method_rows(name, dtype, bounds)


def _method_rows(name: str, dtype: str, bounds: tuple[float, float]) -> Iterator[Row]:
    def values(*shapes: Shape) -> tuple[Any, ...]:
        return tuple(sample(shape, dtype, bounds, seed) for seed, shape in enumerate(shapes))

    row = partial(_row, name, dtype)
    for layout, (shape, axis) in AXES.items():
        inputs = partial(values, shape)
        reduction = row(f"reduce {layout}", partial(_along, "reduce", axis), inputs)
        # NumPy's own sum drifts like a random walk.
        yield replace(reduction, tolerance=reduction.tolerance + 2 * math.sqrt(shape[axis]))
        yield row(f"accumulate {layout}", partial(_along, "accumulate", axis), inputs)
    yield row(
        "reduceat",
        lambda ufunc, x, starts: ufunc.reduceat(x, starts),
        lambda: (*values((COUNT,)), np.arange(0, COUNT, SEGMENT)),
    )
    yield row("outer", lambda ufunc, x1, x2: ufunc.outer(x1, x2), partial(values, (1001,), (999,)))
    yield row(
        "at", _at, lambda: (*values((SLOTS,), (COUNT,)), sample((COUNT,), "int64", (0, SLOTS - 1)))
    )
    pair = partial(values, (COUNT,), (COUNT,))
    yield row("where= random", _where, lambda: (*pair(), sample((COUNT,), "bool", seed=2)))
    yield row("where= runs", _where, lambda: (*pair(), np.arange(COUNT) % 2000 < 1000))


def _along(method: str, axis: int, ufunc: np.ufunc, x: Any) -> Any:
    return getattr(ufunc, method)(x, axis=axis)


def _at(ufunc: np.ufunc, start: Any, updates: Any, indices: Any) -> Any:
    slots = start.copy()
    ufunc.at(slots, indices, updates)
    return slots


def _where(ufunc: np.ufunc, x1: Any, x2: Any, mask: Any) -> Any:
    return ufunc(x1, x2, where=mask, out=np.zeros_like(x1))


def _row(name: str, dtype: str, layout: str, use: Function, inputs: Inputs) -> Row:
    """`use` takes the ufunc, then the inputs."""

    def build(library: ModuleType, *arrays: Any) -> Side:
        return Side(use, (library.spelling(name), *arrays))

    sides = dict.fromkeys((OURS, "numpy"), build)
    return Row(name, dtype, SIZE, layout, inputs, sides, partial(use, getattr(np, name)))
