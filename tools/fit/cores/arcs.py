"""The constants of math/arcs.h."""

from mpmath import asin, atan, mpf, pi, sqrt, tan

from ..formats import Format
from ..items import Constant, Items, Polynomial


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
        lambda z: (atan(sqrt(z)) / sqrt(z) - 1) / z,
        (0, shallow**2),
        dtype.pick(4, 11),
        # Up to t = 0.3 a result may also bear the roundings of t and of pi / 4.
        weight=lambda z: z * (3 if z < 0.09 else 1),
    )
