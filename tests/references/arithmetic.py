from math import inf

from mpmath import mp

from .reference import Reference, one, zero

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
    "absolute": Reference(abs, [mp.sign], slope_points=[(0.0, 0), (-0.0, 0), (inf, 1), (-inf, -1)]),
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
}
