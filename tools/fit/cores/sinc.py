"""The constants of ops/sinc.c."""

from mpmath import cospi, pi, sincpi, sqrt

from ..formats import Format
from ..items import Constant, Items, Polynomial


def constants(dtype: Format) -> Items:
    lead = dtype.round(-(pi**2) / 6)
    yield Constant("SINC_LEAD", lead)
    yield Polynomial(
        "SINC_TAIL",
        "(sinc(r) - 1) / z - SINC_LEAD with z = r**2",
        lambda z: (sincpi(sqrt(z)) - 1) / z - lead,
        (0, 0.25),
        dtype.pick(3, 7),
        weight=lambda z: z / sincpi(sqrt(z)),
    )
    yield Polynomial(
        "SINC_SLOPE",
        "sinc'(r) / r with z = r**2",
        lambda z: (cospi(sqrt(z)) - sincpi(sqrt(z))) / z,
        (0, 0.25),
        dtype.pick(4, 8),
    )
    yield Polynomial(
        "COSPI_TAIL",
        "(cos(pi r) / (1 - 4 z) - 1) / z with z = r**2",
        lambda z: (cospi(sqrt(z)) / (1 - 4 * z) - 1) / z,
        (0, 0.25),
        dtype.pick(3, 7),
        weight=lambda z: z,
    )
