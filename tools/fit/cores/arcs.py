"""The constants of math/arcs.h."""

from mpmath import asin, atan, mpf, pi, sqrt, tan

from ..formats import FLOAT64, Format, Real
from ..items import Constant, Items, Pairs, Polynomial


def atan_tail(z: Real) -> Real:
    return (atan(sqrt(z)) / sqrt(z) - 1) / z


def constants(dtype: Format) -> Items:
    yield Constant("QUARTER_PI", pi / 4)
    head = mpf(25) / 16
    yield Constant("RIGHT_ANGLE_HEAD", head)
    yield Constant("RIGHT_ANGLE_REST", pi / 2 - head)
    yield Polynomial(
        "ASIN_TAIL",
        "(asin(s) / s - 1) / z with z = s**2",
        lambda z: (asin(sqrt(z)) / sqrt(z) - 1) / z,
        (0, 0.25),
        dtype.pick(4, 11),
        weight=lambda z: z,
    )
    shallow = dtype.round(dtype.pick(0.5, tan(0.5001)))
    yield Constant("SHALLOW", shallow)
    yield Polynomial(
        "ATAN_TAIL",
        "(atan(t) / t - 1) / z with z = t**2",
        atan_tail,
        (0, shallow**2),
        dtype.pick(4, 11),
        # Up to t = 0.3 a result may also bear the roundings of t and of pi / 4.
        weight=lambda z: z * (3 if z < 0.09 else 1),
    )
    if dtype == FLOAT64:
        # A slope's index is the last three bits of its exponent and the first of its fraction.
        slopes = [2, 3, 4, 6, 8, 12, 16, 0, *(mpf(k) / 16 for k in (2, 3, 4, 6, 8, 12, 16, 24))]
        yield Pairs(
            "SLOPE_ANGLES",
            "The arctangents of 2, 3, 4, 6 ... 16, of 0, and of 1/8, 3/16 ... 3/2, in two parts",
            [(atan(c), atan(c) - dtype.round(atan(c))) for c in slopes],
        )
        yield Polynomial(
            "ATAN_STEP_TAIL",
            "(atan(t) / t - 1) / z with z = t**2",
            atan_tail,
            (0, mpf(9) ** -2),
            5,
            weight=lambda z: z,
        )
