"""The constants of cbrt in ops/roots.c."""

from mpmath import cbrt

from ..formats import Format
from ..items import Items, Polynomial


def constants(dtype: Format) -> Items:
    yield Polynomial(
        "CBRT_STEP",
        "(1 / cbrt(1 - d) - 1) / d",
        lambda d: (1 / cbrt(1 - d) - 1) / d,
        (-0.1, 0.1),
        dtype.pick(4, 3),
        weight=lambda d: d,
    )
