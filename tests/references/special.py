from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference


def held(x):
    """Far beyond where the tails vanish in every dtype, and mpmath would only struggle."""
    return max(-100, min(x, 100))


def erf_slope(x):
    return 2 / mp.sqrt(mp.pi) * mp.exp(-(held(x) ** 2))


def ndtr(x):
    return mp.ncdf(held(x))


def normal_density(x):
    return mp.npdf(held(x))


def under_the_bell(rate):
    """Both tails of exp(-rate * x**2), the last stretch before they vanish, and the middle."""

    def hard(rng, count, info):
        end = np.sqrt(-np.log(float(info.smallest_subnormal)) / rate)
        sizes = rng.uniform([0, 0.95 * end, 0], [end, 1.05 * end, 2], (count, 3))
        return [rng.choice([-1, 1], count) * rng.choice(sizes.ravel(), count)]

    return hard


def probabilities(rng, count, info):
    """Close to 0, 1/2 and 1."""
    offset = rng.choice([-1, 1], count) * 2 ** rng.uniform(-info.nmant - 1, -1, count)
    return [(rng.choice([0, 0.5], count) + offset) % 1]


FLAT_TAILS = [(inf, 0), (-inf, 0), (nan, nan)]

REFERENCES = {
    "erf": Reference(
        lambda x: mp.erf(held(x)),
        [erf_slope],
        points=[(0.0, 0.0), (-0.0, -0.0), (6, 1), (inf, 1), (-inf, -1)],
        slope_points=[(0, None), *FLAT_TAILS],
        hard=under_the_bell(1),
    ),
    "erfc": Reference(
        lambda x: mp.erfc(held(x)),
        [lambda x: -erf_slope(x)],
        points=[(0.0, 1), (-0.0, 1), (inf, 0.0), (-inf, 2)],
        slope_points=[(0, None), *FLAT_TAILS],
        hard=under_the_bell(1),
    ),
    "ndtr": Reference(
        ndtr,
        [normal_density],
        points=[(0.0, 0.5), (-0.0, 0.5), (inf, 1), (-inf, 0.0)],
        slope_points=[(0, None), *FLAT_TAILS],
        hard=under_the_bell(0.5),
    ),
    "logit": Reference(
        lambda x: mp.inf if x == 1 else mp.log(x / (1 - x)),
        [lambda x: mp.inf if x == 1 else 1 / (x * (1 - x))],
        points=[(0.0, -inf), (-0.0, -inf), (0.5, 0.0), (1, inf), (2, nan), (inf, nan), (-inf, nan)],
        slope_points=[(0.0, inf), (-0.0, inf), (0.5, 4), (1, inf), (inf, nan), (-inf, nan)],
        hard=probabilities,
    ),
}
