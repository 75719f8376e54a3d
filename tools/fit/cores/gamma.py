"""The constants of math/gamma.h."""

from functools import cache

from mpmath import factorial, log, loggamma, pi, sqrt

from ..formats import Format, Real
from ..items import Constant, Items, Polynomial, Rational, Table

STIRLING_FROM = 4
LEVEL = 0.375


@cache
def without_zeros(y: Real) -> Real:
    t = y - 0.5
    return loggamma(1 + t) / (t * (t - 1))


def stirling_series(z: Real) -> Real:
    x = 1 / sqrt(z)
    return x * (loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)


def constants(dtype: Format) -> Items:
    yield Constant("STIRLING_FROM", STIRLING_FROM)
    yield Constant("LOG_ROOT_TWO_PI", log(2 * pi) / 2)
    yield Constant("STIRLING_CONSTANT", log(2 * pi) / 2 - 0.5)
    yield Constant("LOG_GAMMA_LEVEL", LEVEL)
    yield Rational(
        "LOG_GAMMA",
        "log(gamma(1 + t)) / (t (t - 1)) - LOG_GAMMA_LEVEL in y = t + 1/2",
        lambda y: without_zeros(y) - LEVEL,
        (0, STIRLING_FROM - 0.5),
        dtype.pick((4, 5), (9, 10)),
        weight=lambda y: 1 / without_zeros(y),
    )
    yield Polynomial(
        "STIRLING_SERIES",
        "x times what Stirling's formula misses of log(gamma(x)), in z = 1 / x**2",
        stirling_series,
        (0, STIRLING_FROM**-2),
        dtype.pick(1, 7),
        weight=sqrt,
    )
    yield Table("FACTORIALS", "0!, 1!, 2! ...", [factorial(n) for n in range(32)])
