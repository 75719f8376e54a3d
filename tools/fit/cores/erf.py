"""The constants of math/erf.h."""

from mpmath import erf, erfc, mpf, root, sqrt

from ..formats import Format
from ..items import Constant, Items, Polynomial


def constants(dtype: Format) -> Items:
    split, limit, degree = dtype.pick((mpf(1.125), 4, 6), (mpf(1.40625), 6, 14))
    yield Constant("ERF_SPLIT", split)
    yield Constant("ERF_LIMIT", limit)
    yield Polynomial(
        "ERF_NEAR",
        "erf(a) / a - 1 in t = a**2",
        lambda t: erf(sqrt(t)) / sqrt(t) - 1,
        (0, split**2),
        degree,
        weight=lambda t: sqrt(t) / erf(sqrt(t)),
    )
    yield Polynomial(
        "ERF_FAR",
        "erfc(a) ** (1 / 8) in t = a * ERF_SPLIT",
        lambda t: root(erfc(t / split), 8),
        (split**2, split * limit),
        degree,
        weight=lambda t: 8 * root(erfc(t / split), 8) ** 7,
    )
