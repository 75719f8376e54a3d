from math import inf, nan

import numpy as np

from .reference import Reference


def ordering_zeros(select, negative):
    """`select` with -0.0 below +0.0. Which of two zeros NumPy returns depends on the CPU."""

    def model(x, y):
        zero = np.where(negative(np.signbit(x), np.signbit(y)), -0.0, 0.0)
        return np.where((x == 0) & (y == 0), zero.astype(np.result_type(x, y)), select(x, y))

    return model


maximum = ordering_zeros(np.maximum, np.logical_and)
minimum = ordering_zeros(np.minimum, np.logical_or)
fmax = ordering_zeros(np.fmax, np.logical_and)
fmin = ordering_zeros(np.fmin, np.logical_or)


def share(winner, loser):
    return 0.5 if winner == loser else int(winner > loser)


TIES = [(2, 2, 0.5, 0.5), (0.0, -0.0, 0.5, 0.5), (inf, inf, 0.5, 0.5), (-inf, -inf, 0.5, 0.5)]
NAN_TO_NAN = [(nan, 1, nan, 0), (1, nan, 0, nan), (nan, nan, nan, nan)]
NAN_IGNORED = [(nan, 1, 0, 1), (1, nan, 1, 0), (nan, -inf, 0, 1), (nan, nan, nan, nan)]

REFERENCES = {
    "maximum": Reference(
        max,
        [share, lambda x, y: share(y, x)],
        slope_points=[*TIES, *NAN_TO_NAN, (inf, 1, 1, 0)],
        model=maximum,
        selects=True,
    ),
    "minimum": Reference(
        min,
        [lambda x, y: share(y, x), share],
        slope_points=[*TIES, *NAN_TO_NAN, (inf, 1, 0, 1)],
        model=minimum,
        selects=True,
    ),
    "fmax": Reference(
        max,
        [share, lambda x, y: share(y, x)],
        slope_points=[*TIES, *NAN_IGNORED, (inf, 1, 1, 0)],
        model=fmax,
        selects=True,
    ),
    "fmin": Reference(
        min,
        [lambda x, y: share(y, x), share],
        slope_points=[*TIES, *NAN_IGNORED, (inf, 1, 0, 1)],
        model=fmin,
        selects=True,
    ),
    "where": Reference(
        lambda condition, x, y: x if condition else y,
        [None, lambda condition, x, y: condition, lambda condition, x, y: 1 - condition],
        slope_points=[(True, nan, inf, None, 1, 0), (False, inf, nan, None, 0, 1)],
        model=np.where,
        selects=True,
    ),
    "clamp": Reference(
        lambda x, lo, hi: min(max(x, lo), hi),
        [
            lambda x, lo, hi: int(lo <= x <= hi),
            lambda x, lo, hi: int(x < lo <= hi),
            lambda x, lo, hi: int(x > hi or lo > hi),
        ],
        points=[(0, 2, 1, 1), (3, 2, 1, 1), (nan, 0, 1, nan), (0, nan, 1, nan), (0, 0, nan, nan)],
        slope_points=[
            # On a bound.
            (1, 1, 2, 1, 0, 0),
            (2, 1, 2, 1, 0, 0),
            (1, 1, 1, 1, 0, 0),
            (inf, -inf, inf, 1, 0, 0),
            # Crossed bounds.
            (0, 2, 1, 0, 0, 1),
            (1, 2, 1, 0, 0, 1),
            (3, 2, 1, 0, 0, 1),
            # Outside equal bounds.
            (0, 1, 1, 0, 1, 0),
            (2, 1, 1, 0, 0, 1),
            # NaN goes to the NaN operands alone.
            (nan, 1, 2, nan, 0, 0),
            (nan, 2, 1, nan, 0, 0),
            (3, nan, 2, 0, nan, 0),
            (0, 1, nan, 0, 0, nan),
            (nan, nan, 2, nan, nan, 0),
        ],
        model=lambda x, lo, hi: minimum(maximum(x, lo), hi),
        selects=True,
    ),
}
