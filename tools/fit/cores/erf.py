"""The constants of math/erf.h."""

from mpmath import erf, erfc, root, sqrt

from ..formats import Format
from ..items import Constant, Items, Polynomial


def constants(dtype: Format) -> Items:
    split, limit = dtype.pick((1.15625, 4), (1.40625, 6))
    yield Constant("ERF_SPLIT", split)
    yield Constant("ERF_LIMIT", limit)
    yield Polynomial(
        "ERF_NEAR",
        "erf(a) / a - 1 in t = a**2",
        lambda t: erf(sqrt(t)) / sqrt(t) - 1,
        (0, split**2),
        dtype.pick(6, 13),
        weight=lambda t: sqrt(t) / erf(sqrt(t)),
    )
    yield Polynomial(
        "ERF_FAR",
        "erfc(a) ** (1 / 8)",
        lambda a: root(erfc(a), 8),
        (split, limit),
        dtype.pick(6, 14),
        weight=lambda a: 8 * root(erfc(a), 8) ** 7,
    )
