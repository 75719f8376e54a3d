"""The constants of math/exp.h."""

from mpmath import exp, expm1, ln2

from ..formats import Format
from ..items import Constant, Items, Polynomial, split


def constants(dtype: Format) -> Items:
    yield Constant("LOG2_E", 1 / ln2)
    yield from split("LN2", +ln2, dtype)
    reach = ln2 / 2 * 1.0001
    yield Polynomial(
        "EXP_TAIL",
        "(exp(r) - 1 - r) / r**2",
        lambda r: (expm1(r) - r) / r**2,
        (-reach, reach),
        dtype.pick(4, 9),
        weight=lambda r: r**2 / exp(r),
    )
