"""The functions of `scipy.special`: on everyday values, and on values that mix their branches."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ufuncs._operators.record import Operator, Range

from ..elementwise import FLOATS, RECORDS, forward_row, operands, thinned_cases
from ..inputs import PERIOD, SIZES, repeated
from ..row import Row

GOAL = 3.0
MIXED_SIZES = ("16K", "1M")
TOLERANCE = 4096  # The reference is SciPy's float64, which is no closer in places.

_NEAR_AND_FAR = ((-1.0, 1.0), (-8.0, 8.0), (8.0, 1e4), (-8.0, -1e4))
_POSITIVE = ((1e-6, 0.5), (0.5, 3.0), (3.0, 12.0), (12.0, 1e6))

# Per operand that is an array, the stretches among which its elements are shared out at random.
BRANCHES: dict[str, tuple[tuple[Range, ...], ...]] = {
    "gamma": (((-20.0, 0.0), (1e-6, 0.5), (0.5, 8.0), (8.0, 34.0)),),
    "gammaln": (((-20.0, 0.0), *_POSITIVE),),
    "digamma": (((-20.0, 0.0), *_POSITIVE),),
    "polygamma": (_POSITIVE,),
    "betaln": ((*_POSITIVE[:-1], (12.0, 500.0)),) * 2,  # beyond, SciPy's terms cancel
    "erfcx": (((-9.0, 0.0), (0.0, 1.0), (1.0, 8.0), (8.0, 1e6)),),
    "erfinv": (((-0.5, 0.5), (0.5, 0.999), (-0.5, -0.999), (0.999, 0.999999), (1e-20, 1e-3)),),
    "erfcinv": (((1e-30, 1e-3), (1e-3, 0.5), (0.5, 1.5), (1.5, 1.999999)),),
    "ndtri": (((1e-30, 1e-3), (1e-3, 0.15), (0.15, 0.85), (0.85, 0.999999)),),
    "log_ndtr": (((-20.0, -1e4), (-20.0, -1.0), (-1.0, 1.0), (1.0, 12.0)),),
    "xlog1py": (((0.0, 0.0), (-10.0, 10.0)), ((-0.99, 0.0), (1e-12, 1e-3), (0.0, 100.0))),
    "entr": (((0.0, 0.0), (1e-30, 1e-3), (1e-3, 1.0), (1.0, 10.0)),),
    "rel_entr": (((0.0, 0.0), (1e-20, 1e-3), (0.4, 0.6)), ((1e-20, 1e-3), (0.4, 0.6))),
    "exprel": (((0.0, 0.0), (1e-12, 1e-3), (-1.0, 1.0), (-80.0, 80.0)),),
    "i0e": (_NEAR_AND_FAR,),
    "i1e": (_NEAR_AND_FAR,),
}


def rows() -> Iterator[Row]:
    for size, dtype, name in thinned_cases(FLOATS, list(BRANCHES)):
        record, count = RECORDS[name], SIZES[size]
        kinds = {"everyday": partial(operands, record, dtype, (count,))}
        if size in MIXED_SIZES:
            kinds["mixed branches"] = partial(_mixed, record, dtype, count)
        for kind, inputs in kinds.items():
            row = forward_row(record, dtype, size, kind, inputs)
            yield replace(row, group=kind, tolerance=TOLERANCE)


def _mixed(record: Operator, dtype: str, count: int) -> tuple[Any, ...]:
    generator, stretches = np.random.default_rng(0), iter(BRANCHES[record.name])

    def shared_out(among: tuple[Range, ...]) -> Any:
        shares = generator.random(min(count, PERIOD))
        choices = [_within(*stretch, shares) for stretch in among]
        chosen = np.choose(generator.integers(len(among), size=shares.size), choices)
        return repeated(chosen, (count,), dtype)

    everyday = operands(record, dtype, (count,))
    return tuple(shared_out(next(stretches)) if np.ndim(x) else x for x in everyday)


def _within(start: float, end: float, shares: Any) -> Any:
    """Evenly, or over many octaves evenly in the logarithm."""
    if start * end > 0 and abs(math.log2(end / start)) > 8:
        return start * (end / start) ** shares
    return start + (end - start) * shares
