"""Representative operators in other dtypes and layouts, and the common calls with a scalar."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from ufuncs._operators.record import Operator

from ..elementwise import (
    FLOATS,
    RECORDS,
    Shape,
    forward_row,
    gradient_row,
    has_loop,
    operands,
)
from ..inputs import SIZES
from ..row import Function, Row, Side

REPRESENTATIVE = ("add", "greater", "remainder", "power", "exp", "sigmoid")
OTHER_DTYPES = ("float16", "int8", "int32", "int64")

SIZE = "1M"
FLAT = (SIZES[SIZE],)
MATRIX = (1001, 999)
SQUARE = (1001, 1001)
THIN = (333_337, 3)

BROADCASTS: dict[str, tuple[Shape, Shape]] = {
    "scalar left": ((), FLAT),
    "scalar right": (FLAT, ()),
    "row broadcast": (MATRIX, MATRIX[1:]),
    "column broadcast": (MATRIX, (MATRIX[0], 1)),
    "thin broadcast": (THIN, THIN[1:]),
}

# The shape of the arrays, and the views of them that the operator gets.
VIEWS: dict[str, tuple[Shape, Function]] = {
    "transposed": (MATRIX, lambda *arrays: [x.T for x in arrays]),
    "every second": ((2 * FLAT[0],), lambda *arrays: [x[::2] for x in arrays]),
}
ONE_TRANSPOSED: tuple[Shape, Function] = (SQUARE, lambda x1, x2: [x1.T, x2])

ARRAY = None
SCALAR_CALLS: dict[str, tuple[tuple[float | None, float | None], ...]] = {
    "copysign": ((ARRAY, -1.0), (2.0, ARRAY)),
    "power": ((ARRAY, 2.0), (2.0, ARRAY)),
    "floor_divide": ((ARRAY, 7),),
    "remainder": ((ARRAY, 7),),
}


def rows() -> Iterator[Row]:
    for name, record in RECORDS.items():
        if name in REPRESENTATIVE:
            for dtype in OTHER_DTYPES:
                if has_loop(record, dtype):
                    yield _row(record, dtype, "contiguous", FLAT)
            for dtype in FLOATS:
                yield from _layout_rows(record, dtype)
        for call in SCALAR_CALLS.get(name, ()):
            yield from map(_with_traced_scalars, _scalar_rows(record, call))


def _row(record: Operator, dtype: str, layout: str, *shapes: Shape) -> Row:
    return forward_row(record, dtype, SIZE, layout, partial(operands, record, dtype, *shapes))


def _layout_rows(record: Operator, dtype: str) -> Iterator[Row]:
    if len(record.operands) == 2:
        for layout, shapes in BROADCASTS.items():
            row = _row(record, dtype, layout, *shapes)
            yield _with_traced_scalars(row) if () in shapes else row
        yield _view_row(record, dtype, "one transposed", *ONE_TRANSPOSED)
    for layout, (shape, view) in VIEWS.items():
        yield _view_row(record, dtype, layout, shape, view)
    yield _out_row(record, dtype, in_place=False)
    if not record.predicate:
        yield _out_row(record, dtype, in_place=True)


def _with_traced_scalars(row: Row) -> Row:
    """For some operators JAX is faster with a scalar as an argument than as a constant."""

    def build(library: ModuleType, *values: Any) -> Any:
        return row.sides["jax"](library, *(np.asarray(value, row.dtype) for value in values))

    return replace(row, sides={**row.sides, "jax:0-d": build})


def _view_row(record: Operator, dtype: str, layout: str, shape: Shape, view: Function) -> Row:
    """The view is taken inside the call, the only way that JAX can be given one."""
    row = _row(record, dtype, layout, shape)

    def build(library: ModuleType, *arrays: Any) -> Side:
        function = library.spelling(record.name)
        side: Side = library.forward(lambda *own: function(*view(*own)), *arrays)
        return side

    return replace(
        row,
        sides=dict.fromkeys(row.sides, build),
        reference=lambda *arrays: row.reference(*view(*arrays)),
    )


def _out_row(record: Operator, dtype: str, in_place: bool) -> Row:
    row = _row(record, dtype, "in place" if in_place else "out=", FLAT)

    def build(library: ModuleType, first: Any, *others: Any) -> Side:
        out = library.own(first.astype(np.bool_ if record.predicate else dtype))
        function = partial(library.spelling(record.name), out=out)
        side: Side = library.forward(function, out if in_place else first, *others)
        reset = partial(np.copyto, library.to_numpy(out), first)
        return replace(side, reset=reset) if in_place else side

    # JAX has no `out`, so it does the job in its usual way.
    return replace(row, sides=dict.fromkeys(row.sides, build) | {"jax": row.sides["jax"]})


def _scalar_rows(record: Operator, call: tuple[float | None, ...]) -> Iterator[Row]:
    def inputs(dtype: str) -> tuple[Any, ...]:
        arrays = operands(record, dtype, FLAT)
        return tuple(
            x if scalar is ARRAY else scalar for x, scalar in zip(arrays, call, strict=True)
        )

    layout = ", ".join("x" if scalar is ARRAY else str(scalar) for scalar in call)
    floating = any(isinstance(scalar, float) for scalar in call)
    for dtype in FLOATS if floating else ("int32", "int64"):
        yield forward_row(record, dtype, SIZE, f"({layout})", partial(inputs, dtype))
        if floating:
            wrt = (call.index(ARRAY),)
            label = f"({layout}) gradient"
            yield gradient_row(record, dtype, SIZE, label, partial(inputs, dtype), wrt)
