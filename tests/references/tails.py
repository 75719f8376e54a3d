from math import inf

import numpy as np
from mpmath import mp

from .reference import Reference, asymptotic_sum, either_sign, log1p
from .special import ndtr, normal_density, under_the_bell


def shortfall(x):
    """1 - sqrt(pi) x erfcx(x), for x * x above the precision, where the series has converged."""
    return asymptotic_sum(lambda k: (2 * k + 1) / (-2 * x * x)) / (2 * x * x)


def erfcx(x):
    if x > 0 and x * x > mp.prec:
        return (1 - shortfall(x)) / (mp.sqrt(mp.pi) * x)
    return mp.exp(x * x) * mp.erfc(x) if x > -30 else mp.inf


def erfcx_slope(x):
    if x > 0 and x * x > mp.prec:
        return -2 / mp.sqrt(mp.pi) * shortfall(x)
    return 2 * x * erfcx(x) - 2 / mp.sqrt(mp.pi)


def log_ndtr(x):
    return log1p(-ndtr(-x)) if x > 0 else mp.log(erfcx(-x / mp.sqrt(2)) / 2) - x * x / 2


def log_ndtr_slope(x):
    return normal_density(x) / ndtr(x) if x > 0 else mp.sqrt(2 / mp.pi) / erfcx(-x / mp.sqrt(2))


def bell_and_beyond(rate):
    def hard(rng, count, info):
        (bell,) = under_the_bell(rate)(rng, count, info)
        last_finite = -np.sqrt(np.log(float(info.max)) - rng.uniform(0, 6, count))
        far = either_sign(rng, 2 ** rng.uniform(4, info.nmant + 6, count))
        return [np.choose(rng.choice(3, count, p=[0.7, 0.1, 0.2]), [bell, last_finite, far])]

    return hard


REFERENCES = {
    "erfcx": Reference(
        erfcx,
        [erfcx_slope],
        points=[(0.0, 1), (-0.0, 1), (inf, 0.0), (-inf, inf), (-30, inf)],
        slope_points=[(0, None), (inf, 0), (-inf, -inf)],
        hard=bell_and_beyond(1),
        costly=True,
    ),
    "log_ndtr": Reference(
        log_ndtr,
        [log_ndtr_slope],
        points=[(0, -np.log(2)), (50, -0.0), (inf, -0.0), (-inf, -inf)],
        slope_points=[(0, None), (inf, 0), (-inf, inf)],
        hard=bell_and_beyond(0.5),
        costly=True,
    ),
}
