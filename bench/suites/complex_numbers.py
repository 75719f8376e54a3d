"""Every operator that has complex loops, and complex sums, `take` and `trace`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf

from ..elementwise import RECORDS, forward_row, operands, thinned_cases
from ..inputs import SIZES, cube, sample
from ..row import OURS, Function, Row, Side

GOAL = 2.0
COMPLEX = ("complex64", "complex128")
FUNCTIONS: dict[str, Function] = {"sum": uf.add.reduce, "take": uf.take, "trace": uf.trace}
TOLERANCE = 128  # A power's error grows with its condition number.


def rows() -> Iterator[Row]:
    names = [name for name, record in RECORDS.items() if record.complex_loops]
    for size, dtype, name in thinned_cases(COMPLEX, [*names, *FUNCTIONS]):
        yield (_function_row if name in FUNCTIONS else _operator_row)(name, dtype, size)


def _operator_row(name: str, dtype: str, size: str) -> Row:
    inputs = partial(operands, RECORDS[name], dtype, (SIZES[size],))
    row = forward_row(RECORDS[name], dtype, size, "contiguous", inputs)
    return replace(row, group="elementwise", tolerance=TOLERANCE)


def _function_row(name: str, dtype: str, size: str) -> Row:
    sides: dict[str, Function] = {
        OURS: partial(_side, FUNCTIONS[name]),
        "numpy": partial(_side, getattr(np.ndarray, name)),
        "torch": partial(_by_torch, name),
        "jax": partial(_by_jax, name),
    }
    inputs, reference = partial(_inputs, name, dtype, SIZES[size]), partial(_reference, name)
    return Row(name, dtype, size, "contiguous", inputs, sides, reference, group="sum, take, trace")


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
