"""Peak memory beyond the results, beside NumPy's. A copy of an operand would show as 4 MB."""

from collections.abc import Iterator
from dataclasses import replace

from ..row import OURS, Row
from . import gradients, layouts

OPERATORS = ("add", "power", "sigmoid")


def rows() -> Iterator[Row]:
    with_gradients = (replace(row, layout="gradients") for row in gradients.rows())
    for row in (*layouts.rows(), *with_gradients):
        allocates = row.layout not in ("in place", "out=")
        chosen = row.operator in OPERATORS and row.dtype in ("float16", "float32")
        if allocates and chosen and row.size == "1M":
            sides = {name: row.sides[name] for name in (OURS, "numpy")}
            yield replace(row, sides=sides, streams=False, scored=False, traces_memory=True)
