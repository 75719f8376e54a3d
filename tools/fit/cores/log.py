"""The constants of math/log.h."""

from mpmath import atanh, ln2, ln10, mpf, sqrt

from ..formats import FLOAT64, Format, Real
from ..items import Constant, Items, Polynomial, split


def series(z: Real) -> Real:
    return (2 * atanh(sqrt(z)) / sqrt(z) - 2) / z


def constants(dtype: Format) -> Items:
    yield Constant("SQRT_HALF", sqrt(0.5))
    # The product with any exponent is exact.
    yield from split("LN2_SHORT", +ln2, dtype, spare_bits=dtype.pick(8, 11))
    yield from split("LOG2_OF_E", 1 / ln2, dtype)
    yield from split("LOG10_OF_E", 1 / ln10, dtype)
    if dtype == FLOAT64:
        yield from split("LOG10_OF_2_SHORT", ln2 / ln10, dtype, spare_bits=11)
    else:
        below = mpf(ln2 / ln10, prec=dtype.precision, rounding="d")
        yield Constant("LOG10_OF_2_HI", below)
        yield Constant("LOG10_OF_2_LO", ln2 / ln10 - below)
    yield from split("TWELFTH", 1 / mpf(12), dtype)
    reach = (sqrt(2) - 1) / (sqrt(2) + 1) * 1.0001
    uses = [
        ("LOG_SERIES", reach, dtype.pick(2, 6)),
        ("LOG1P_SERIES", 1 / mpf(5), dtype.pick(2, 6)),
        ("LOG1P_UNREDUCED_SERIES", 1 / mpf(3), dtype.pick(3, 9)),
    ]
    if dtype == FLOAT64:
        uses.append(("LOG_ROUNDED_SERIES", reach, 7))
    for name, s, degree in uses:
        yield Polynomial(
            name,
            "(2 atanh(s) / s - 2) / z in z = s**2",
            series,
            (0, s**2),
            degree,
            weight=lambda z: z / 2,
        )
    yield Polynomial(
        "LOG_EXTENDED_SERIES",
        "(2 atanh(t / 2) - t - t**3 / 12) / t**5 in z = t**2",
        lambda z: (series(z / 4) / 8 - 1 / mpf(12)) / z,
        (0, 4 * reach**2),
        dtype.pick(2, 6),
        weight=lambda z: z**2,
    )
