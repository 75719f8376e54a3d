"""The constants of complex/exponential.h."""

from mpmath import cos, sqrt

from ..formats import Format
from ..items import Items, Polynomial
from .quadrant import reach


def constants(dtype: Format) -> Items:
    # Unlike COS_TAIL, it gives cos(r) - 1 to the accuracy of r, which expm1 needs.
    yield Polynomial(
        "COSM1_TAIL",
        "((cos(r) - 1) / z + 1 / 2) / z with z = r**2",
        lambda z: ((cos(sqrt(z)) - 1) / z + 0.5) / z,
        (0, reach(dtype) ** 2),
        dtype.pick(2, 5),
        weight=lambda z: z * sqrt(z),
    )
