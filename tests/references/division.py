from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference, one, zero


def floored(x, y):
    return mp.floor(x / y)


def truncated(x, y):
    return mp.sign(x / y) * mp.floor(abs(x / y))


def nearly_whole_quotients(rng, count, finfo):
    divisor = rng.uniform(-10, 10, count).astype(finfo.dtype)
    return divisor * np.rint(2 ** rng.uniform(0, finfo.nmant + 3, count)), divisor


def reciprocal(x):
    """NumPy converts an infinity to an integer at 0, which C leaves undefined."""
    if x.dtype.kind == "f":
        return np.reciprocal(x)
    return np.where(x < -1, 0, 1 // x)


COMMON_SLOPES = [(6, 3, 1, -2), (0, 3, 1, 0), (1, 0, nan, nan), (inf, 3, nan, nan)]

REFERENCES = {
    "divide": Reference(
        lambda x, y: x / y,
        [lambda x, y: 1 / y, lambda x, y: -x / y**2],
        slope_points=[
            (0, 2, 0.5, 0),
            (1, 0.0, inf, -inf),
            (1, -0.0, -inf, -inf),
            (1, inf, 0, 0),
            (inf, 2, 0.5, -inf),
        ],
    ),
    "floor_divide": Reference(floored, [zero, zero], hard=nearly_whole_quotients),
    "remainder": Reference(
        lambda x, y: x - y * floored(x, y),
        [one, lambda x, y: -floored(x, y)],
        points=[(-6, 3, 0.0), (6, -3, -0.0)],
        slope_points=[*COMMON_SLOPES, (-7, 3, 1, 3), (1, inf, 1, 0), (-1, inf, 1, 1)],
        hard=nearly_whole_quotients,
    ),
    "fmod": Reference(
        lambda x, y: x - y * truncated(x, y),
        [one, lambda x, y: -truncated(x, y)],
        slope_points=[*COMMON_SLOPES, (-7, 3, 1, 2), (-1, inf, 1, 0)],
        hard=nearly_whole_quotients,
    ),
    "reciprocal": Reference(
        lambda x: 1 / x,
        [lambda x: -1 / x**2],
        slope_points=[(0.0, -inf), (-0.0, -inf), (inf, 0), (-inf, 0)],
        model=reciprocal,
    ),
}
