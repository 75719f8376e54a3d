"""The constants of math/digamma.h."""

from functools import cache

from mpmath import findroot, log, psi, sqrt

from ..formats import Format, Real
from ..items import Constant, Items, Polynomial, Rational, split
from .gamma import STIRLING_FROM

polygamma = cache(psi)


def series(z: Real) -> Real:
    x = 1 / sqrt(z)
    return (log(x) - 1 / (2 * x) - polygamma(0, x)) / z


def constants(dtype: Format) -> Items:
    root = findroot(lambda x: psi(0, x), 1.46)
    slope = psi(1, root + 1)
    yield from split("DIGAMMA_ROOT", root, dtype)
    yield from split("DIGAMMA_INVERSE_ROOT", 1 / root, dtype)
    yield Constant("DIGAMMA_SLOPE", slope)
    yield Rational(
        "DIGAMMA_BEND",
        "((digamma(x + 1) - 1 / root) / d - DIGAMMA_SLOPE) / d with d = x - root",
        lambda x: ((polygamma(0, x + 1) - 1 / root) / (x - root) - slope) / (x - root),
        (0, STIRLING_FROM),
        dtype.pick((3, 3), (6, 7)),
        weight=lambda x: (x - root) ** 2 / abs(polygamma(0, x + 1) - 1 / x),
    )
    yield Polynomial(
        "DIGAMMA_SERIES",
        "(log(x) - 1 / (2 x) - digamma(x)) / z in z = 1 / x**2",
        series,
        (0, STIRLING_FROM**-2),
        dtype.pick(2, 8),
        weight=lambda z: z,
    )
    yield Rational(
        "TRIGAMMA",
        "(trigamma(1 / v) - v) / v**2",
        lambda v: (polygamma(1, 1 / v) - v) / v**2,
        (0, 1),
        dtype.pick((3, 2), (7, 7)),
        weight=lambda v: v**2 / (polygamma(1, 1 / v) + (v / (1 - v)) ** 2),
    )
