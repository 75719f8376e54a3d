"""The constants of math/circular.h."""

from mpmath import cos, cot, sin, sqrt

from ..formats import Format
from ..items import Items, Polynomial
from .quadrant import reach


def constants(dtype: Format) -> Items:
    squares = (0, reach(dtype) ** 2)
    # One degree for both, since each lane takes its coefficients from one or the other.
    degree = dtype.pick(2, 6)
    yield Polynomial(
        "SIN_TAIL",
        "(sin(r) / r - 1) / z with z = r**2",
        lambda z: (sin(sqrt(z)) / sqrt(z) - 1) / z,
        squares,
        degree,
        weight=lambda z: z * sqrt(z) / sin(sqrt(z)),
    )
    yield Polynomial(
        "COS_TAIL",
        "(cos(r) - 1) / z with z = r**2",
        lambda z: (cos(sqrt(z)) - 1) / z,
        squares,
        degree,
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
