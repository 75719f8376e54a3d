"""The constants of ops/exprel.c."""

from mpmath import exp

from ..formats import Format
from ..items import Constant, Items, Polynomial


def constants(dtype: Format) -> Items:
    reach = 2
    yield Constant("EXPREL_SLOPE_REACH", reach)
    yield Polynomial(
        "EXPREL_SLOPE",
        "The slope of (exp(x) - 1) / x",
        lambda x: ((x - 1) * exp(x) + 1) / x**2,
        (-reach, reach),
        dtype.pick(10, 17),
    )
