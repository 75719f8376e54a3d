"""The constants of math/half_turns.h."""

from mpmath import cot, pi, sinc, sqrt

from ..formats import Format, Real
from ..items import Constant, Items, Polynomial, Rational


def sine(z: Real) -> Real:
    return sinc(pi * sqrt(z))


def cotangent(z: Real) -> Real:
    return pi * sqrt(z) * cot(pi * sqrt(z)) / (1 - 4 * z)


def constants(dtype: Format) -> Items:
    yield Polynomial(
        "HALF_TURN_SINE",
        "(sin(pi r) / (pi r) - 1) / z with z = r**2",
        lambda z: (sine(z) - 1) / z,
        (0, 0.25),
        dtype.pick(3, 7),
        weight=lambda z: z / sine(z),
    )
    yield Rational(
        "HALF_TURN_COTANGENT",
        "(pi r cot(pi r) / (1 - 4 z) - 1) / z",
        lambda z: (cotangent(z) - 1) / z,
        (0, 0.25),
        dtype.pick((1, 2), (3, 4)),
        weight=lambda z: z / cotangent(z),
    )
    yield Constant("THIRD_OF_PI_SQUARED", pi**2 / 3)
    yield Rational(
        "HALF_TURN_COSECANT",
        "((pi / sin(pi r))**2 - 1 / z - pi**2 / 3) / z",
        lambda z: ((sine(z) ** -2 - 1) / z - pi**2 / 3) / z,
        (0, 0.25),
        dtype.pick((2, 2), (4, 4)),
        weight=lambda z: (z * sine(z)) ** 2,
    )
