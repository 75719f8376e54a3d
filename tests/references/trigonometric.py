import functools
from math import inf, ldexp, nan, pi

import numpy as np
from mpmath import mp

from .reference import Reference


def closest_to_a_right_angle(exponent, precision):
    """The whole m below 2**precision that brings m * 2**exponent nearest to a multiple of pi / 2.

    It is the denominator of a convergent of a continued fraction.
    """
    with mp.workprec(max(exponent, 0) + 4 * precision):
        rest, previous, best = mp.frac(mp.ldexp(2 / mp.pi, exponent)), 0, 1
        while (following := int(1 / rest) * best + previous) < 2**precision:
            rest, previous, best = mp.frac(1 / rest), best, following
    return best


@functools.cache
def closest_in_each_binade(precision, maxexp):
    exponents = range(1 - precision, maxexp - precision + 1)
    return [ldexp(closest_to_a_right_angle(e, precision), e) for e in exponents]


def hard_angles(rng, count, finfo):
    """Angles that cancel most in the reduction, or whose remainder's rounding matters most."""
    quarter_turns = np.rint(2 ** rng.uniform(-2, min(24, finfo.maxexp - 2), count)) * np.pi / 2
    powers_of_two = np.ldexp(1 + rng.random(count) / 20, -rng.integers(1, 6, count))
    offsets = rng.choice([-1, 1], count) * np.choose(
        rng.integers(3, size=count), [0, powers_of_two, rng.uniform(0.75, 0.79, count)]
    )
    angles = quarter_turns + offsets
    closest = rng.permutation(closest_in_each_binade(finfo.nmant + 1, finfo.maxexp))[:count]
    angles[: closest.size] = closest
    return [angles * rng.choice([-1, 1], count)]


def hard_sines(rng, count, finfo):
    """Where the half-angle formula takes over, and where the result crosses a power of two."""
    return [rng.choice([-0.5, 0.5, np.sin(1), np.cos(2)], count) + rng.normal(0, 0.01, count)]


def hard_tangents(rng, count, finfo):
    """Where the reduction changes, and where the result crosses a power of two."""
    return [rng.choice([0.5, 2, np.tan(0.5), np.tan(1)], count) + rng.normal(0, 0.02, count)]


def comparable_sides(rng, count, finfo):
    """Points at any distance from the origin in which neither coordinate is negligible."""
    ends = [finfo.minexp - finfo.nmant, finfo.minexp / 2, 0, finfo.maxexp / 2, finfo.maxexp]
    x = 2 ** np.minimum(rng.choice(ends, count) + rng.normal(0, 4, count), finfo.maxexp - 0.01)
    ratio = np.where(rng.random(count) < 0.5, *hard_tangents(rng, count, finfo), rng.random(count))
    return x * ratio * rng.choice([-1, 1], count), x * rng.choice([-1, 1], count)


ODD = [(0.0, 0.0), (-0.0, -0.0)]
NO_LIMIT = [(inf, nan), (-inf, nan)]


def sinc(x):
    return mp.sinpi(x) / (mp.pi * x) if x else mp.one


def sinc_slope(x):
    with mp.extraprec(2 * max(0, -mp.mag(x)) if x else 0):
        return (mp.cospi(x) - sinc(x)) / x if x else mp.zero


def near_halves(rng, count, finfo):
    halves = np.rint(2 ** rng.uniform(-1, min(finfo.nmant + 2, finfo.maxexp - 1), count)) / 2
    return [halves + rng.choice([-1, 1], count) * 2 ** rng.uniform(-finfo.nmant, -1, count)]


def proportional(factor):
    limits = [(x, float(factor())) for x in (0, inf, -inf)]
    return Reference(lambda x: x * factor(), [lambda x: factor()], slope_points=limits)


REFERENCES = {
    "sinc": Reference(
        sinc,
        [sinc_slope],
        points=[(0.0, 1), (-0.0, 1), (1, 0.0), (-2, 0.0), (3, 0.0), (inf, nan), (-inf, nan)],
        slope_points=[(0, 0), (1, -1), (-2, -0.5), (inf, nan), (-inf, nan)],
        slope_scale=lambda x: max(abs(mp.cospi(x)), abs(sinc(x))) / abs(x) if abs(x) > 1 else 0,
        hard=near_halves,
    ),
    "deg2rad": proportional(lambda: mp.pi / 180),
    "rad2deg": proportional(lambda: 180 / mp.pi),
    "sin": Reference(
        mp.sin, [mp.cos], points=ODD + NO_LIMIT, slope_points=[(0, 1), *NO_LIMIT], hard=hard_angles
    ),
    "cos": Reference(
        mp.cos,
        [lambda x: -mp.sin(x)],
        points=[(0.0, 1), (-0.0, 1), (pi, -1), *NO_LIMIT],
        slope_points=[(0, 0), *NO_LIMIT],
        hard=hard_angles,
    ),
    "tan": Reference(
        mp.tan,
        [lambda x: mp.sec(x) ** 2],
        points=ODD + NO_LIMIT,
        slope_points=[(0, 1), *NO_LIMIT],
        hard=hard_angles,
    ),
    "arcsin": Reference(
        mp.asin,
        [lambda x: 1 / mp.sqrt(1 - x * x) if abs(x) != 1 else mp.inf],
        points=[*ODD, (1, pi / 2), (-1, -pi / 2), (2, nan)],
        slope_points=[(0, 1), (1, inf), (-1, inf), (2, nan), *NO_LIMIT],
        hard=hard_sines,
    ),
    "arccos": Reference(
        mp.acos,
        [lambda x: -1 / mp.sqrt(1 - x * x) if abs(x) != 1 else -mp.inf],
        points=[(1, 0.0), (0, pi / 2), (-1, pi), (-2, nan)],
        slope_points=[(0, -1), (1, -inf), (-1, -inf), (2, nan), *NO_LIMIT],
        hard=hard_sines,
    ),
    "arctan": Reference(
        mp.atan,
        [lambda x: 1 / (1 + x * x)],
        points=[*ODD, (1, pi / 4), (inf, pi / 2), (-inf, -pi / 2)],
        slope_points=[(0, 1), (1, 0.5), (inf, 0), (-inf, 0)],
        hard=hard_tangents,
    ),
    "arctan2": Reference(
        mp.atan2,
        [lambda y, x: x / (x * x + y * y), lambda y, x: -y / (x * x + y * y)],
        points=[
            (-0.0, 0.0, -0.0),
            (0.0, -0.0, pi),
            (-0.0, -1, -pi),
            (1, 0.0, pi / 2),
            (1, -0.0, pi / 2),
            (3, 3, pi / 4),
            (inf, inf, pi / 4),
            (-inf, -inf, -3 * pi / 4),
        ],
        slope_points=[
            (0, 0, 0, 0),
            (0, 2, 0.5, 0),
            (2, 0, 0, -0.5),
            (inf, 1, 0, 0),
            (1, -inf, 0, 0),
            (inf, inf, 0, 0),
            (inf, nan, nan, nan),
        ],
        hard=comparable_sides,
    ),
    "hypot": Reference(
        mp.hypot,
        [lambda x, y: x / mp.hypot(x, y), lambda x, y: y / mp.hypot(x, y)],
        points=[(3, 4, 5), (-5, 12, 13), (-0.0, -0.0, 0.0), (-0.1, 0, 0.1), (nan, -inf, inf)],
        slope_points=[
            (0, 0, 0, 0),
            (-3, 0, -1, 0),
            (inf, 1, 1, 0),
            (1, -inf, 0, -1),
            (inf, inf, nan, nan),
            (nan, 0, nan, nan),
        ],
        hard=comparable_sides,
    ),
}
