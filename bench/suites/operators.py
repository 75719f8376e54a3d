"""Every elementwise operator, on contiguous arrays."""

from collections.abc import Iterator

from ..elementwise import forward_row, headline_cases
from ..row import Row


def rows() -> Iterator[Row]:
    for record, dtype, size, inputs in headline_cases():
        yield forward_row(record, dtype, size, "contiguous", inputs)
