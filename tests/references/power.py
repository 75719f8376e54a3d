from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference


def power(x, y):
    if x < 0 and not mp.isint(y):
        return mp.nan
    return (-1 if x < 0 and not mp.isint(y / 2) else 1) * mp.exp(y * mp.log(abs(x)))


def results_of_every_size(rng, count, finfo):
    """Exponents that magnify the error of the logarithm, most of all for a base near 1."""
    base = np.exp(rng.choice([-1, 1], count) * 2 ** rng.uniform(-finfo.nmant, 3, count))
    exponent = rng.uniform(finfo.minexp - finfo.nmant, finfo.maxexp + 1, count) / np.log2(base)
    negative = rng.random(count) < 0.2
    return np.where(negative, -base, base), np.where(negative, np.rint(exponent), exponent)


def without_negative_integer_exponents(x, y):
    return x, (np.where(y < 0, ~y, y) if y.dtype.kind == "i" else y)


REFERENCES = {
    "power": Reference(
        power,
        [lambda x, y: y * power(x, y) / x, lambda x, y: power(x, y) * mp.log(x)],
        points=[
            (3, 2, 9),
            (2, 10, 1024),
            (10, 3, 1000),
            (-2, 3, -8),
            (4, 0.5, 2),
            (2, -2, 0.25),
            # C99, where a short cut through sqrt or a reciprocal would differ.
            (-0.0, 0.5, 0.0),
            (-inf, 0.5, inf),
            (-0.0, -0.5, inf),
            (-inf, -0.5, 0.0),
            (-0.0, -1, -inf),
            (nan, 0, 1),
            (1, nan, 1),
            (-1, inf, 1),
        ],
        slope_points=[
            (0, 0, 0, 0),
            (2, 0, 0, None),
            (-2, 0, 0, nan),
            (inf, 0, 0, inf),
            (0, 0.5, inf, 0),
            (0, 1, 1, 0),
            (0, 2, 0, 0),
            (0, -1, -inf, -inf),
            (-2, 2, -4, nan),
            (-2, 0.5, nan, nan),
            (1, 3, 3, 0),
            (inf, 1, 1, inf),
            (inf, 2, inf, inf),
            (inf, 0.5, 0, inf),
            (inf, -1, 0, 0),
            (2, inf, inf, inf),
            (2, -inf, 0, 0),
            (0.5, inf, 0, 0),
        ],
        hard=results_of_every_size,
        admit=without_negative_integer_exponents,
    ),
    "sqrt": Reference(
        mp.sqrt,
        [lambda x: 1 / (2 * mp.sqrt(x))],
        slope_points=[(0.0, inf), (-0.0, inf), (inf, 0), (-inf, nan), (-1, nan)],
    ),
    "rsqrt": Reference(
        lambda x: 1 / mp.sqrt(x),
        [lambda x: -1 / (2 * x * mp.sqrt(x))],
        points=[(4, 0.5), (1, 1), (0.25, 2), (0.0, inf), (-0.0, -inf), (inf, 0.0), (-inf, nan)],
        slope_points=[(0.0, -inf), (-0.0, -inf), (inf, 0), (-inf, nan), (-1, nan)],
    ),
}
REFERENCES["float_power"] = REFERENCES["power"]
