from math import inf, nan

from mpmath import mp

from .reference import Reference, either_sign


def within(function, beyond=mp.nan):
    """Outside the domain the values are infinite, and have no slopes."""
    return lambda *operands: function(*operands) if min(operands) > 0 else beyond


def close_together(rng, count, info):
    """Also a factor of 3/2 apart, where the exponent and the fraction of the logarithm cancel."""
    x = 2 ** rng.uniform(info.minexp - info.nmant, info.maxexp - 2, count)
    gap = either_sign(rng, 2 ** rng.uniform(-info.nmant, -1, count))
    return [x, x * (1 + gap) * rng.choice([1, 1, 1.4, 1 / 1.4], count)]


REFERENCES = {
    "entr": Reference(
        within(lambda x: -x * mp.log(x), -mp.inf),
        [within(lambda x: -mp.log(x) - 1)],
        points=[(0.0, 0.0), (-0.0, 0.0), (1, -0.0), (-1, -inf), (inf, -inf), (-inf, -inf)],
        slope_points=[(0.0, inf), (-0.0, inf), (1, -1), (-1, nan), (inf, -inf), (-inf, nan)],
        slope_scale=lambda x: 1,
    ),
    "rel_entr": Reference(
        within(lambda x, y: x * mp.log(x / y), mp.inf),
        [within(lambda x, y: mp.log(x / y) + 1), within(lambda x, y: -x / y)],
        points=[
            *((zero, y, 0.0) for zero in (0.0, -0.0) for y in (0.0, -0.0, 2, inf)),
            *((x, y, inf) for x in (-1, 2, inf, -inf) for y in (0.0, -0.0, -1, -inf)),
            *((x, nan, nan) for x in (-1, 0, 2)),
            *((nan, y, nan) for y in (-1, 0, 2)),
            (0, -1, inf),
            (-1, 2, inf),
            (2, 2, 0.0),
            (2, inf, -inf),
            (inf, 2, inf),
            (inf, inf, nan),
        ],
        slope_points=[
            (2, 2, 1, -1),
            (0, 2, -inf, 0),
            (0, 0, nan, 0),
            (2, 0.0, inf, -inf),
            (2, -0.0, inf, -inf),
            (2, inf, -inf, 0),
            (-1, 2, nan, nan),
            (0, -1, nan, nan),
            (-1, -1, nan, nan),
        ],
        slope_scale=lambda x, y: int(0.1 < x / y < 1),
        hard=close_together,
    ),
}
