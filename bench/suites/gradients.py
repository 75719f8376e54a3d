"""Every elementwise operator's value together with its gradients, on contiguous arrays.

No side is asked for a gradient that is just `g` or zero.
"""

from collections.abc import Iterator

from ..elementwise import gradient_row, headline_cases, scored_operands
from ..row import Row


def rows() -> Iterator[Row]:
    for record, dtype, size, inputs in headline_cases():
        if wrt := scored_operands(record):
            yield gradient_row(record, dtype, size, "contiguous", inputs, wrt)
