from functools import lru_cache
from math import inf, nan

import numpy as np
from mpmath import mp
from scipy.special import ndtri_exp

from .reference import Reference, either_sign
from .special import erf_slope


@lru_cache(64)
def solved(centre, tail, precision):
    """The y >= 0 with erf(y) = centre and erfc(y) = tail, of which the smaller is exact.

    SciPy only gives the start. Each step is the inverse's Taylor series, and quadruples the bits.
    """
    if tail <= 0:
        return mp.nan if tail else mp.inf
    y = centre * mp.sqrt(mp.pi) / 2
    if centre > 1e-4:
        y = -ndtri_exp(float(mp.log(tail / 2))) / mp.sqrt(2)
    while True:
        step = (centre - mp.erf(y) if centre < tail else mp.erfc(y) - tail) / erf_slope(y)
        y += step * (1 + step * (y + step * (1 + 4 * y * y) / 3))
        if step**4 <= mp.ldexp(y**4, -precision):
            return y


def erfinv(x):
    return mp.sign(x) * solved(abs(x), 1 - abs(x), mp.prec)


def erfcinv(x):
    return mp.sign(1 - x) * solved(abs(1 - x), min(x, 2 - x), mp.prec)


def inverse_slope(y):
    return mp.sqrt(mp.pi) / 2 * mp.exp(y * y)


def near_the_landmarks(low, high):
    """Close to the ends and the middle, and down to the smallest float where one of those is 0."""

    def hard(rng, count, info):
        least = rng.choice([-14, -info.nmant, info.minexp - info.nmant], count, p=[0.5, 0.3, 0.2])
        offset = either_sign(rng, 2 ** rng.uniform(least, 0))
        x = rng.choice([low, (low + high) / 2, high], count) + offset
        return [np.where((low < x) & (x < high), x, abs(offset))]

    return hard


OUTSIDE = [(3, nan), (-3, nan), (inf, nan), (-inf, nan)]

REFERENCES = {
    "erfinv": Reference(
        erfinv,
        [lambda x: inverse_slope(erfinv(x))],
        points=[(0.0, 0.0), (-0.0, 0.0), (1, inf), (-1, -inf), *OUTSIDE],
        slope_points=[(0, None), (1, inf), (-1, inf), *OUTSIDE],
        hard=near_the_landmarks(-1, 1),
        costly=True,
    ),
    "erfcinv": Reference(
        erfcinv,
        [lambda x: -inverse_slope(erfcinv(x))],
        points=[(0.0, inf), (-0.0, inf), (1, -0.0), (2, -inf), *OUTSIDE],
        slope_points=[(0.0, -inf), (-0.0, -inf), (2, -inf), *OUTSIDE],
        hard=near_the_landmarks(0, 2),
        costly=True,
    ),
    "ndtri": Reference(
        lambda x: -mp.sqrt(2) * erfcinv(2 * x),
        [lambda x: mp.sqrt(8) * inverse_slope(erfcinv(2 * x))],
        points=[(0.0, -inf), (-0.0, -inf), (0.5, 0.0), (1, inf), *OUTSIDE],
        slope_points=[(0.0, inf), (-0.0, inf), (1, inf), *OUTSIDE],
        hard=near_the_landmarks(0, 1),
        costly=True,
    ),
}
