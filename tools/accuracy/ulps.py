"""Errors in ULPs, with their fraction."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp
from numpy.typing import NDArray

from tests.support.exact import PRECISION, real, value_and_scale
from ufuncs._operators.record import Operator

Array: TypeAlias = NDArray[Any]

FAR_OUT = 2000  # An exponent beyond float64's and within longdouble's.


def ulps(got: Array, exact: Array) -> Array:
    """How many floats of its dtype lie from `got` to `exact`, which is of a wider dtype.

    Rounded to a whole number, that is the distance from the correctly rounded result. Infinity
    counts as the float after the largest. NaN is at no distance from NaN, and far from all else.
    """
    info, one = np.finfo(got.dtype), exact.dtype.type(1)

    def position(x: Array) -> tuple[Array, Array]:
        """In two parts, whose sum would lose the fraction."""
        size = np.minimum(np.abs(x), np.ldexp(one, info.maxexp))
        binade = np.frexp(np.maximum(size, info.smallest_normal))[1] - 1
        sign = np.copysign(one, x)
        below = np.ldexp(sign * (binade - info.minexp), info.nmant)
        return below, np.ldexp(sign * size, info.nmant - binade)

    (got_below, got_steps), (below, steps) = position(got.astype(exact.dtype)), position(exact)
    distance = np.abs((got_below - below) + (got_steps - steps))
    distance[np.isnan(distance)] = np.inf
    distance[np.isnan(got) & np.isnan(exact)] = 0
    return np.asarray(distance, float)


def with_allowance(errors: Array, got: Array, exact: Array, scale: Array) -> Array:
    """The errors, each counted in ULPs of its non-zero `scale` where that is more lenient."""
    allowed = np.abs(got - exact) / np.spacing(np.abs(scale).astype(got.dtype))
    return np.asarray(np.fmin(errors, np.where(scale == 0, np.inf, allowed)), float)


def by_mpmath(op: Operator, operands: Sequence[Array]) -> tuple[Array, Array]:
    """The reference's values and scales as longdouble, at finite non-zero operands."""
    with mp.workprec(PRECISION):
        rows = zip(*(map(mp.mpf, x.tolist()) for x in operands), strict=True)
        pairs = (value_and_scale(op, row) for row in rows)
        table = [[_longdouble(value), _longdouble(real(scale or 0))] for value, scale in pairs]
    values, scales = np.array(table, np.longdouble).reshape(-1, 2).T
    return values, scales


def _longdouble(value: Any) -> Any:
    if not mp.isfinite(value):
        return float(value)
    fraction, exponent = mp.frexp(value)
    head = float(fraction)
    exponent = int(max(-FAR_OUT, min(exponent, FAR_OUT)))
    return np.ldexp(np.longdouble(head) + float(fraction - head), exponent)
