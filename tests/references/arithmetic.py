from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference, one, zero


def fused(x, y, z):
    return mp.fadd(x * y, z, exact=True)


def near_ties(rng, count, info):
    """Products that lie half way between two floats, or cancel, and addends that tip them."""
    half = (info.nmant + 1) // 2
    x, y = (rng.integers(2 ** (n - 1), 2**n, count) | 1 for n in (half + 1, info.nmant + 1 - half))
    nudge = rng.choice([-1, 1], count) * 2 ** rng.uniform(-2 * info.nmant, 0, count)
    return x * 1.0, y * 1.0, np.where(rng.random(count) < 0.8, nudge, -1.0 * x * y)


IDENTITY = Reference(lambda x: x, [one], slope_points=[(0, 1), (inf, 1), (-inf, 1)])
MAGNITUDE = Reference(abs, [mp.sign], slope_points=[(0.0, 0), (-0.0, 0), (inf, 1), (-inf, -1)])

REFERENCES = {
    "add": Reference(lambda x, y: x + y, [one, one]),
    "subtract": Reference(lambda x, y: x - y, [one, lambda x, y: -1]),
    "multiply": Reference(
        lambda x, y: x * y,
        [lambda x, y: y, lambda x, y: x],
        slope_points=[(0, 3, 3, 0), (inf, 2, 2, inf)],
    ),
    "negative": Reference(
        lambda x: -x, [lambda x: -1], slope_points=[(0, -1), (inf, -1), (-inf, -1)]
    ),
    "positive": IDENTITY,
    "conjugate": IDENTITY,
    "absolute": MAGNITUDE,
    "fabs": MAGNITUDE,
    "heaviside": Reference(
        lambda x, y: mp.mpf(x > 0) if x else y,
        [zero, lambda x, y: int(x == 0)],
        slope_points=[(0.0, 0.5, 0, 1), (-0.0, inf, 0, 1), (inf, 2, 0, 0), (-1, nan, 0, 0)],
        selects=True,
    ),
    "sign": Reference(mp.sign, [zero]),
    "copysign": Reference(
        lambda x, y: abs(x) * mp.sign(y),
        [lambda x, y: mp.sign(x) * mp.sign(y), zero],
        slope_points=[
            (0.0, 1, 0, 0),
            (-0.0, 1, 0, 0),
            (2, 0.0, 1, 0),
            (2, -0.0, -1, 0),
            (-inf, -inf, 1, 0),
        ],
    ),
    "square": Reference(
        lambda x: x * x, [lambda x: 2 * x], slope_points=[(0, 0), (inf, inf), (-inf, -inf)]
    ),
    "fma": Reference(
        fused,
        [lambda x, y, z: y, lambda x, y, z: x, one],
        points=[
            (0.0, -1, 0.0, 0.0),
            (0.0, -1, -0.0, -0.0),
            (2, 3, -6, 0.0),
            (inf, 2, 1, inf),
            (2, 3, -inf, -inf),
            (inf, 0, 1, nan),
            (inf, 1, -inf, nan),
            (1, 1, nan, nan),
        ],
        slope_points=[(0, 3, 1, 3, 0, 1), (inf, 2, 0, 2, inf, 1)],
        hard=near_ties,
    ),
}
