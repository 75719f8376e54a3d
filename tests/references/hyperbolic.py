from math import inf, nan

from mpmath import mp

from .reference import Reference

ZEROS = [(0.0, 0.0), (-0.0, -0.0)]


def inverse(x):
    return 1 / x if x else mp.inf


REFERENCES = {
    "sinh": Reference(mp.sinh, [mp.cosh], ZEROS, [(0, 1), (inf, inf), (-inf, inf)]),
    "cosh": Reference(mp.cosh, [mp.sinh], [(0, 1)], [(0, 0), (inf, inf), (-inf, -inf)]),
    "tanh": Reference(
        mp.tanh,
        [lambda x: mp.sech(x) ** 2],
        points=[*ZEROS, (inf, 1), (-inf, -1), (30, 1)],
        slope_points=[(0, 1), (inf, 0), (-inf, 0)],
    ),
    "arcsinh": Reference(
        mp.asinh, [lambda x: 1 / mp.sqrt(x * x + 1)], ZEROS, [(0, 1), (inf, 0), (-inf, 0)]
    ),
    "arccosh": Reference(
        mp.acosh,
        [lambda x: inverse(mp.sqrt(x * x - 1))],
        points=[(1, 0.0)],
        slope_points=[(1, inf), (inf, 0), (0, nan), (-1, nan), (-2, nan), (-inf, nan)],
    ),
    "arctanh": Reference(
        mp.atanh,
        [lambda x: inverse(1 - x * x)],
        points=[*ZEROS, (1, inf), (-1, -inf)],
        slope_points=[(0, 1), (1, inf), (-1, inf), (2, nan), (inf, nan), (-inf, nan)],
    ),
}
