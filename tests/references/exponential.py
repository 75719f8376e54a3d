from math import inf, nan

from mpmath import mp

from .reference import Reference

REFERENCES = {
    "exp": Reference(
        mp.exp,
        [mp.exp],
        points=[(0.0, 1), (-0.0, 1)],
        slope_points=[(0, 1), (inf, inf), (-inf, 0)],
    ),
    "log": Reference(
        mp.log,
        [lambda x: 1 / x],
        points=[(1, 0.0)],
        slope_points=[(0.0, inf), (-0.0, inf), (inf, 0), (-inf, nan), (-1, nan)],
    ),
}
