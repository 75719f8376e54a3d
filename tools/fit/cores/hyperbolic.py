"""The constants of ops/hyperbolic.c."""

from mpmath import atanh, cosh, ln2, mpf, sinh, sqrt, tanh

from ..formats import Format, Real
from ..items import Constant, Items, Polynomial
from ..minimax import Function


def odd_tail(name: str, function: Function, reach: Real, degree: int) -> Polynomial:
    return Polynomial(
        f"{name.upper()}_TAIL",
        f"({name}(r) - r) / r**3 in z = r**2",
        lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z,
        (0, reach**2),
        degree,
        weight=lambda z: z,
    )


def constants(dtype: Format) -> Items:
    reach = ln2 / 2 * 1.0001
    yield odd_tail("sinh", sinh, reach, dtype.pick(1, 4))
    yield Polynomial(
        "COSH_TAIL",
        "(cosh(r) - 1) / r**2 in z = r**2",
        lambda z: (cosh(sqrt(z)) - 1) / z,
        (0, reach**2),
        dtype.pick(2, 4),
        weight=lambda z: z,
    )

    lean = mpf(0.09)
    yield Constant("TANH_LEAN", lean)
    yield odd_tail("tanh", tanh, reach / 2 + lean, dtype.pick(2, 6))

    # In octaves of (1 + x) / (1 - x), whose logarithm the bits give within 0.087.
    lean = mpf(0.22)
    yield Constant("ARCTANH_LEAN", lean)
    yield odd_tail("arctanh", atanh, tanh((1.087 - lean) * ln2 / 2), dtype.pick(2, 8))
