from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


REFERENCES = {
    "sigmoid": Reference(
        sigmoid,
        [lambda x: sigmoid(x) * sigmoid(-x)],
        points=[(0.0, 0.5), (-0.0, 0.5), (inf, 1), (-inf, 0.0)],
        slope_points=[(0, 0.25), (inf, 0), (-inf, 0)],
    ),
    "relu": Reference(
        lambda x: max(x, 0),
        [lambda x: int(x > 0)],
        slope_points=[(0.0, 0), (-0.0, 0), (inf, 1), (-inf, 0), (nan, nan)],
        model=lambda x: np.where(x <= 0, np.zeros_like(x), x),
        selects=True,
    ),
}
