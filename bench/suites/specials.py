"""Input of which a tenth is special, against NumPy and SciPy: no slow path may show."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ufuncs._operators.record import Operator

from ..elementwise import FLOATS, NUMPY_ALIKE, RECORDS, forward_row, has_loop, operands
from ..row import Row

SIZE, COUNT = "100K", 100_003  # Too many for the branch predictor to learn where they are.
HUGE = {"float32": 1e30, "float64": 1e300}


def rows() -> Iterator[Row]:
    for dtype in FLOATS:
        kinds = {"NaN": np.nan, "infinite": np.inf, "zero": 0.0, "huge": HUGE[dtype]}
        for record in RECORDS.values():
            if has_loop(record, dtype):
                for kind, value in kinds.items():
                    inputs = partial(_sprinkled, record, dtype, value)
                    yield forward_row(record, dtype, SIZE, f"10% {kind}", inputs, NUMPY_ALIKE)


def _sprinkled(record: Operator, dtype: str, value: float) -> tuple[Any, ...]:
    """Each float operand has `value` in places of its own, with the sign that stood there."""
    generator = np.random.default_rng(len(record.operands))

    def sprinkle(x: Any) -> Any:
        if np.asarray(x).dtype != dtype:
            return x
        places = generator.choice(COUNT, COUNT // 10, replace=False)
        x = x.copy()
        x[places] = np.copysign(value, x[places])
        return x

    return tuple(map(sprinkle, operands(record, dtype, (COUNT,))))
