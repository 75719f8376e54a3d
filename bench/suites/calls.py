"""The cost of a call, on 16 elements and on Python scalars, against NumPy and SciPy."""

from collections.abc import Iterator
from functools import partial

from ..elementwise import NUMPY_ALIKE, RECORDS, Shape, forward_row, has_loop, operands
from ..row import Row

SMALL = (16,)


def rows() -> Iterator[Row]:
    for record in RECORDS.values():
        dtype = "float64" if has_loop(record, "float64") else "int64"
        cases: list[tuple[str, str, list[Shape]]] = [
            ("16", "arrays", [SMALL]),
            ("1", "Python scalars", [()]),
        ]
        if len(record.operands) > 1 and not record.fixed:
            cases.append(("16", "array and Python scalar", [SMALL, ()]))
        for size, layout, shapes in cases:
            inputs = partial(operands, record, dtype, *shapes)
            yield forward_row(record, dtype, size, layout, inputs, NUMPY_ALIKE)
