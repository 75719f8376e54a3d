"""The relative exponential."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import RISING, UNARY, Operator
from .rule import Namespace, held, polynomial


def _slope(xp: Namespace, y: Any, x: Any) -> Any:
    """A series near 0. Elsewhere, a form whose derivatives do not overflow before y does."""
    is_central, overflows = xp.absolute(x) < 1, xp.isinf(y)
    near, far = xp.where(is_central, x, 0), xp.where(is_central | overflows, 1, x)
    series = polynomial(near, [(k + 1) / math.factorial(k + 2) for k in range(21)])
    level = held(xp, far, 800)
    quotient = (xp.exp(level / 2) / level) ** 2 * (level - 1) + (1 / far) ** 2
    beyond = xp.exp(xp.where(overflows, x, 0))
    return xp.where(is_central, series, xp.where(overflows, beyond, quotient))


OPERATORS = (
    Operator(
        "exprel",
        UNARY,
        FLOATS,
        "The relative exponential ``(exp(x) - 1) / x``, and 1 at 0.",
        ("[0.0, 1.0]", "array([1.        , 1.71828183])"),
        rule=lambda xp, g, y, x: g * xp.stable((xp.exp(x) - y) / x, _slope, y, x),
        ulp=(4, 4),
        cost=4.0,
        scipy="exprel",
        monotone=(RISING,),
    ),
)
