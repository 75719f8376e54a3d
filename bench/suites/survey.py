"""Awkward sizes, shapes and dtypes through every interface, against NumPy.

Each case is written once, for a module `m` that is NumPy, this package, or accelerated NumPy.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf

from ..elementwise import Shape
from ..inputs import sample
from ..row import OURS, Function, Row, Side

# Primes, some on either side of where threads start for a cheap operator and for a costly one.
SIZES = (7, 211, 2003, 9973, 40_009, 150_001, 3_000_017)
DTYPES = ("float16", "float32", "float64", "int16", "int64")
TOLERANCE = 4096  # NumPy's own sums drift; the other suites check closely.


def _square(x: Any) -> Any:
    side = int(x.size**0.5)
    return x[: side * side].reshape(side, side)


def _thin(x: Any) -> Any:
    return x[: x.size // 3 * 3].reshape(-1, 3)


def _four_axes(x: Any, y: Any) -> tuple[Any, Any]:
    side = max(2, round(x.size**0.25))
    return x[: side**2].reshape(side, 1, side, 1), y[: side**2].reshape(side, 1, side)


def _at(m: Any, x: Any, y: Any, indices: Any) -> Any:
    slots = x.copy()
    m.add.at(slots, indices, y)
    return slots


def _same(*arrays: Any) -> tuple[Any, ...]:
    return arrays


# Per case: what makes its arguments from two flat arrays, off the clock, and the call.
CASES: dict[str, tuple[Function, Function]] = {
    "multiply": (_same, lambda m, x, y: m.multiply(x, y)),
    "less": (_same, lambda m, x, y: m.less(x, y)),
    "log": (_same, lambda m, x, y: m.log(x)),
    "out=": (lambda x, y: (x, y, x.copy()), lambda m, x, y, z: m.subtract(x, y, out=z)),
    "in place": (lambda x, y: (x.copy(), y), lambda m, x, y: m.maximum(x, y, out=x)),
    "where=": (
        lambda x, y: (x, y, x.copy(), x > y),
        lambda m, x, y, z, mask: m.add(x, y, out=z, where=mask),
    ),
    "dtype=": (_same, lambda m, x, y: m.add(x, y, dtype=np.float64)),
    "4-D broadcast": (_four_axes, lambda m, x, y: m.add(x, y)),
    "Fortran": (lambda x, y: (_square(x).T, _square(y).T), lambda m, x, y: m.add(x, y)),
    "Fortran and C": (lambda x, y: (_square(x).T, _square(y)), lambda m, x, y: m.add(x, y)),
    "reversed": (lambda x, y: (x[::-1], y), lambda m, x, y: m.add(x, y)),
    "columns": (lambda x, y: (_thin(x)[:, 0], _thin(y)[:, 2]), lambda m, x, y: m.add(x, y)),
    "inner block": (lambda x, y: (_square(x)[1:, 1:], 3), lambda m, x, y: m.multiply(x, y)),
    "byte-swapped": (
        lambda x, y: (x.astype(x.dtype.newbyteorder()), y),
        lambda m, x, y: m.add(x, y),
    ),
    "times int32": (lambda x, y: (x, y.astype(np.int32)), lambda m, x, y: m.multiply(x, y)),
    "times bool": (lambda x, y: (x, x > y), lambda m, x, y: m.multiply(x, y)),
    "times 0.5": (_same, lambda m, x, y: m.multiply(x, 0.5)),
    "max": (_same, lambda m, x, y: m.maximum.reduce(x)),
    "sum axis 0": (lambda x, y: (_square(x),), lambda m, x: m.add.reduce(x, 0)),
    "sum axis 1": (lambda x, y: (_square(x),), lambda m, x: m.add.reduce(x, 1)),
    "max thin axis 0": (lambda x, y: (_thin(x),), lambda m, x: m.maximum.reduce(x, 0)),
    "sum thin axis 1": (lambda x, y: (_thin(x),), lambda m, x: m.add.reduce(x, 1)),
    "max of a view": (lambda x, y: (_thin(x)[:, :2],), lambda m, x: m.maximum.reduce(x, 0)),
    "sum of a view": (lambda x, y: (_square(x)[:, 1:],), lambda m, x: m.add.reduce(x, 0)),
    "running max": (_same, lambda m, x, y: m.maximum.accumulate(x)),
    "running sum axis 0": (lambda x, y: (_square(x),), lambda m, x: m.add.accumulate(x, 0)),
    "running sum axis 1": (lambda x, y: (_square(x),), lambda m, x: m.add.accumulate(x, 1)),
    "outer": (lambda x, y: (_square(x)[0], _square(y)[0]), lambda m, x, y: m.multiply.outer(x, y)),
    "at": (lambda x, y: (x, y, np.random.default_rng(0).integers(0, x.size, x.size)), _at),
}


def rows() -> Iterator[Row]:
    for size in SIZES:
        for dtype in DTYPES:
            for name, (prepare, call) in CASES.items():
                inputs = partial(_inputs, prepare, (size,), dtype)
                sides = {OURS: partial(_side, call, uf), "numpy": partial(_side, call, np)}
                reference = partial(call, np)
                row = Row(name, dtype, str(size), "ufuncs", inputs, sides, reference, TOLERANCE)
                yield row
                if dtype == "float64":
                    accelerated = {**sides, OURS: partial(_accelerated_side, call)}
                    yield replace(row, layout="accelerated", sides=accelerated)


def _inputs(prepare: Function, shape: Shape, dtype: str) -> tuple[Any, ...]:
    return tuple(prepare(*(sample(shape, dtype, (1.0, 9.0), seed) for seed in range(2))))


def _side(call: Function, module: ModuleType, library: ModuleType, *arguments: Any) -> Side:
    return Side(call, (module, *arguments))


def _accelerated_side(call: Function, library: ModuleType, *arguments: Any) -> Side:
    return Side(call, (np, *arguments), surroundings=uf.accelerate)
