"""The constants of math/circular.h."""

from mpmath import cos, cot, pi, sin, sqrt

from ..formats import FLOAT64, Format
from ..items import Items, Polynomial
from .quadrant import reach


def constants(dtype: Format) -> Items:
    squares = (0, reach(dtype, 1) ** 2)
    # The float32 sine is fitted low at its peak: so far that no rounding lifts it past 1, and so
    # little that cos(0) is still 1. The tests check both.
    dip = dtype.pick(0.22 * 2.0**-24, 0.0)
    yield Polynomial(
        "SIN_TAIL",
        "(sin(r) / r - 1) / z with z = r**2",
        lambda z: (sin(sqrt(z)) / sqrt(z) * (1 - dip * (4 * z / pi**2) ** 4) - 1) / z,
        dtype.pick((0, reach(dtype, 2) ** 2), squares),
        dtype.pick(3, 6),
        weight=lambda z: z * sqrt(z) / sin(sqrt(z)),
    )
    if dtype == FLOAT64:
        # Of the sine's degree, since each lane takes its coefficients from one or the other.
        yield Polynomial(
            "COS_TAIL",
            "(cos(r) - 1) / z with z = r**2",
            lambda z: (cos(sqrt(z)) - 1) / z,
            squares,
            6,
            weight=lambda z: z,
        )
    yield Polynomial(
        "COT_TAIL",
        "(r cot(r) - 1) / z with z = r**2",
        lambda z: (sqrt(z) * cot(sqrt(z)) - 1) / z,
        squares,
        dtype.pick(3, 8),
        weight=lambda z: z / (sqrt(z) * cot(sqrt(z))),
    )
