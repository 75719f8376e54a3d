from math import inf

import numpy as np
from mpmath import mp

from .reference import Reference


def exp(x):
    """mpmath would only struggle where it is far beyond every dtype's range."""
    return mp.inf if x > 5000 else mp.exp(max(x, -5000))


def exprel(x):
    return mp.hyp1f1(1, 2, x) if abs(x) < 1 else (exp(x) - 1) / x


def slope(x):
    if abs(x) < 1:
        return mp.hyp1f1(2, 3, x) / 2
    return ((x - 1) * exp(x) + 1) / x**2


def near_zero_and_overflow(rng, count, info):
    last_finite = np.log(float(info.max)) + rng.uniform(-12, 8, count)
    return [np.where(rng.random(count) < 0.7, rng.uniform(-3, 3, count), last_finite)]


REFERENCES = {
    "exprel": Reference(
        exprel,
        [slope],
        points=[(0.0, 1), (-0.0, 1), (-1024, 2**-10), (800, inf), (inf, inf), (-inf, 0.0)],
        slope_points=[(0.0, 0.5), (-0.0, 0.5), (inf, inf), (-inf, 0)],
        hard=near_zero_and_overflow,
    ),
}
