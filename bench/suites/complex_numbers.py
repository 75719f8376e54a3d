"""Every operator that has complex loops, and complex sums, `take` and `trace`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf

from ..elementwise import RECORDS, forward_row, operands
from ..inputs import SIZES, cube, sample
from ..row import OURS, Function, Row, Side

GOAL = 2.0
COMPLEX = ("complex64", "complex128")
FUNCTIONS: dict[str, Function] = {"sum": uf.add.reduce, "take": uf.take, "trace": uf.trace}
TOLERANCE = 128  # A power's error grows with its condition number.


def rows() -> Iterator[Row]:
    for (size, count), dtype in product(SIZES.items(), COMPLEX):
        for record in RECORDS.values():
            if record.complex_loops:
                inputs = partial(operands, record, dtype, (count,))
                row = forward_row(record, dtype, size, "contiguous", inputs)
                yield replace(row, group="elementwise", tolerance=TOLERANCE)
        for name, ours in FUNCTIONS.items():
            yield Row(
                name,
                dtype,
                size,
                "contiguous",
                partial(_inputs, name, dtype, count),
                {
                    OURS: partial(_side, ours),
                    "numpy": partial(_side, getattr(np.ndarray, name)),
                    "torch": partial(_by_torch, name),
                    "jax": partial(_by_jax, name),
                },
                partial(_reference, name),
                group="sum, take and trace",
            )


def _inputs(name: str, dtype: str, count: int) -> tuple[Any, ...]:
    if name == "take":
        return sample((count,), dtype), sample((count,), "int64", (0, count - 1))
    # Positive, so that a total does not cancel.
    return (sample(cube(count, 2) if name == "trace" else (count,), dtype, (0.0, 10.0)),)


def _side(function: Function, library: ModuleType, *inputs: Any) -> Side:
    side: Side = library.forward(function, *inputs)
    return side


def _by_torch(name: str, library: ModuleType, *inputs: Any) -> Side:
    return _side(getattr(library.torch, name), library, *inputs)


def _by_jax(name: str, library: ModuleType, *inputs: Any) -> Side:
    return _side(getattr(library.jax.numpy, name), library, *inputs)


def _reference(name: str, x: Any, *indices: Any) -> Any:
    return x.take(*indices) if indices else getattr(x, name)(dtype=np.clongdouble)
