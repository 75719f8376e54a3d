"""The constants of math/exp.h."""

from mpmath import coth, exp, expm1, ln2, sqrt

from ..formats import FLOAT32, Format, Real
from ..items import Constant, Items, Polynomial, split


def tail(r: Real) -> Real:
    return (expm1(r) - r) / r**2


def constants(dtype: Format) -> Items:
    yield Constant("LOG2_E", 1 / ln2)
    yield from split("LN2", +ln2, dtype)
    reach = ln2 / 2 * 1.0001
    yield Polynomial(
        "EXP_TAIL",
        "(exp(r) - 1 - r) / r**2",
        tail,
        (-reach, reach),
        dtype.pick(4, 9),
        weight=lambda r: r**2 / exp(r),
    )
    yield Polynomial(
        "EXPM1_TAIL",
        "The same, for the relative error of exp(r) - 1,",
        tail,
        (-reach, reach),
        dtype.pick(4, 10),
        weight=lambda r: r**2 / expm1(r),
    )
    yield Polynomial(
        "EXP_ROUGH",
        "(exp(r) - 1) / r",
        lambda r: expm1(r) / r,
        (-reach, reach),
        dtype.pick(4, 10),
        weight=lambda r: r / ulp_scale(exp(r)),
    )
    yield Polynomial(
        "EXP_COTH",
        "r coth(r / 2) in z = r**2",
        lambda z: sqrt(z) * coth(sqrt(z) / 2),
        (0, reach**2),
        dtype.pick(2, 5),
    )
    if dtype == FLOAT32:
        yield Polynomial(
            "EXP2_SLOPE",
            "(2**r - 1) / r",
            lambda r: expm1(r * ln2) / r,
            (-0.5, 0.5),
            4,
            weight=lambda r: r / ulp_scale(2**r),
        )
    else:
        yield Polynomial(
            "EXP2_TAIL",
            "(2**r - 1 - r ln 2) / r**2",
            lambda r: tail(r * ln2) * ln2**2,
            (-0.5, 0.5),
            10,
            weight=lambda r: r**2 / 2**r,
        )


def ulp_scale(value: Real) -> Real:
    """The power of two above a value near 1, so that errors are weighed in ULPs."""
    return 1 if value < 1 else 2
