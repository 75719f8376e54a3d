from math import inf, nan

import numpy as np
from mpmath import mp

from .activation import sigmoid
from .reference import Reference, log1p

EXP_LIMITS = [(0.0, 1), (-0.0, 1)]
EXP_SLOPE_LIMITS = [(inf, inf), (-inf, 0)]
LOG_SLOPE_LIMITS = [(0.0, inf), (-0.0, inf), (inf, 0), (-inf, nan), (-1, nan)]
LOG_SUM_LIMITS = [
    (-inf, -inf, -inf),
    (inf, inf, inf),
    (inf, -inf, inf),
    (-inf, 3, 3),
    (0, 2000, 2000),
]
LOG_SUM_SLOPES = [
    (1, 1, 0.5, 0.5),
    (inf, inf, 0.5, 0.5),
    (-inf, -inf, 0.5, 0.5),
    (inf, 1, 1, 0),
    (-inf, 1, 0, 1),
    (nan, 1, nan, nan),
]


def logaddexp(x, y):
    return max(x, y) + mp.log1p(mp.exp(-abs(x - y)))


def small_beside_far_below(rng, count, finfo):
    """Both terms of logaddexp matter, and the difference of the operands is inexact."""
    below = rng.uniform(finfo.minexp / 2, 0, count)
    return np.exp(below) * rng.uniform(-3, 3, count), below


def log2_of_lesser_share(x, y):
    return mp.log1p(mp.exp(-abs(x - y) * mp.ln2)) / mp.ln2


def small_beside_octaves_below(rng, count, finfo):
    below = np.where(rng.random(count) < 0.5, finfo.minexp / 2, -4) * rng.random(count)
    return np.exp2(below) * rng.uniform(-3, 3, count), below


def ends_of_exp2(rng, count, finfo):
    ends = rng.choice([finfo.minexp - finfo.nmant, finfo.minexp, finfo.maxexp], count)
    return [ends + rng.uniform(-3, 3, count)]


REFERENCES = {
    "exp": Reference(mp.exp, [mp.exp], points=EXP_LIMITS, slope_points=[(0, 1), *EXP_SLOPE_LIMITS]),
    "exp2": Reference(
        lambda x: mp.exp(x * mp.ln2),
        [lambda x: mp.exp(x * mp.ln2) * mp.ln2],
        points=[*EXP_LIMITS, (10, 1024), (-3, 0.125)],
        slope_points=[(0, np.log(2)), *EXP_SLOPE_LIMITS],
        hard=ends_of_exp2,
    ),
    "expm1": Reference(
        mp.expm1,
        [mp.exp],
        points=[(0.0, 0.0), (-0.0, -0.0), (-inf, -1), (-1000, -1)],
        slope_points=[(0, 1), *EXP_SLOPE_LIMITS],
    ),
    "log": Reference(mp.log, [lambda x: 1 / x], points=[(1, 0.0)], slope_points=LOG_SLOPE_LIMITS),
    "log2": Reference(
        lambda x: mp.log(x) / mp.ln2,
        [lambda x: 1 / (x * mp.ln2)],
        points=[(1, 0.0), (8, 3), (0.25, -2)],
        slope_points=LOG_SLOPE_LIMITS,
    ),
    "log10": Reference(
        lambda x: mp.log(x) / mp.ln10,
        [lambda x: 1 / (x * mp.ln10)],
        points=[(1, 0.0), (10, 1), (1000, 3)],
        slope_points=LOG_SLOPE_LIMITS,
    ),
    "log1p": Reference(
        mp.log1p,
        [lambda x: 1 / (1 + x) if x != -1 else mp.inf],
        points=[(0.0, 0.0), (-0.0, -0.0), (-1, -inf)],
        slope_points=[(0, 1), (-1, inf), (inf, 0), (-inf, nan), (-2, nan)],
    ),
    "cbrt": Reference(
        lambda x: mp.sign(x) * mp.cbrt(abs(x)),
        [lambda x: 1 / (3 * mp.cbrt(x * x))],
        points=[(27, 3), (-8, -2), (0.125, 0.5)],
        slope_points=[(0.0, inf), (-0.0, inf), (inf, 0), (-inf, 0)],
    ),
    "logaddexp": Reference(
        logaddexp,
        [lambda x, y: sigmoid(x - y), lambda x, y: sigmoid(y - x)],
        points=LOG_SUM_LIMITS,
        slope_points=LOG_SUM_SLOPES,
        scale=lambda x, y: max(abs(max(x, y)), mp.log1p(mp.exp(-abs(x - y)))),
        hard=small_beside_far_below,
    ),
    "logaddexp2": Reference(
        lambda x, y: max(x, y) + log2_of_lesser_share(x, y),
        [lambda x, y: sigmoid((x - y) * mp.ln2), lambda x, y: sigmoid((y - x) * mp.ln2)],
        points=[*LOG_SUM_LIMITS, (0, 0, 1), (-1, -1, 0.0), (7, 7, 8)],
        slope_points=LOG_SUM_SLOPES,
        scale=lambda x, y: max(abs(max(x, y)), log2_of_lesser_share(x, y)),
        hard=small_beside_octaves_below,
    ),
    "xlog1py": Reference(
        lambda x, y: x * log1p(y),
        [lambda x, y: log1p(y), lambda x, y: x * mp.inf if y == -1 else x / (1 + y)],
        points=[
            (0, -1, 0.0),
            (-0.0, 1, 0.0),
            (0, -2, 0.0),
            (0, inf, 0.0),
            (0, nan, nan),
            (2, 0.0, 0.0),
            (2, -0.0, -0.0),
            (2, -1, -inf),
            (-2, inf, -inf),
            (2, -2, nan),
            (inf, 0, nan),
        ],
        slope_points=[
            (0, -1, -inf, 0),
            (0, -2, nan, 0),
            (0, nan, nan, nan),
            (2, 0, 0, 2),
            (2, -1, -inf, inf),
            (2, inf, inf, 0),
            (2, -2, nan, nan),
        ],
    ),
    "xlogy": Reference(
        lambda x, y: x * mp.log(y),
        [lambda x, y: mp.log(y), lambda x, y: x / y],
        points=[
            (0, 0, 0.0),
            (0, 0.5, 0.0),
            (0, -1, 0.0),
            (0, inf, 0.0),
            (0, nan, nan),
            (nan, 1, nan),
            (2, 1, 0.0),
            (2, 0, -inf),
            (-2, inf, -inf),
            (2, -1, nan),
            (inf, 1, nan),
        ],
        slope_points=[
            (0, 0, -inf, 0),
            (0, 1, 0, 0),
            (0, -1, nan, 0),
            (0, nan, nan, nan),
            (2, 0.0, -inf, inf),
            (2, -0.0, -inf, inf),
            (2, inf, inf, 0),
            (2, -1, nan, nan),
        ],
    ),
}
