"""The Gaussian's tail where it would underflow: scaled by the bell, or as a logarithm."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import FALLING, RISING, UNARY, Operator
from .rule import Namespace

# From here on the plain slopes' derivatives cancel, and so many levels of the fraction are enough.
_FAR, _LEVELS = 5, 30


def _excess(a: Any) -> Any:
    """By how much the normal density over its tail exceeds `a`: Laplace's continued fraction."""
    rest: Any = 0
    for level in range(_LEVELS, 0, -1):
        rest = level / (a + rest)
    return rest


def _erfcx_slope(xp: Namespace, x: Any) -> Any:
    is_far = x > _FAR / math.sqrt(2)
    near, a = xp.where(is_far, 0, x), xp.where(is_far, x, _FAR) * math.sqrt(2)
    excess, peak = _excess(a), 2 / math.sqrt(math.pi)
    return xp.where(is_far, -peak * excess / (a + excess), 2 * near * xp.erfcx(near) - peak)


def _log_ndtr_slope(xp: Namespace, x: Any) -> Any:
    is_far = x < -_FAR
    near, a = xp.where(is_far, 0, x), xp.where(is_far, -x, _FAR)
    return xp.where(is_far, a + _excess(a), xp.ndtr_grad(1, near) / xp.ndtr(near))


OPERATORS = (
    Operator(
        "erfcx",
        UNARY,
        FLOATS,
        "The scaled complementary error function ``exp(x**2) * erfc(x)``.",
        ("[0.0, 100.0]", "array([1.        , 0.00564161])"),
        rule=lambda xp, g, y, x: g * xp.stable(2 * x * y - 2 / xp.sqrt(xp.pi), _erfcx_slope, x),
        ulp=(4, 4),
        domain=((-2.0, 8.0),),
        cost=7.0,
        scipy="erfcx",
        monotone=(FALLING,),
    ),
    Operator(
        "log_ndtr",
        UNARY,
        FLOATS,
        "The logarithm of `ndtr`, accurate in both tails.",
        ("[-50.0, 10.0]", "array([-1.25483136e+03, -7.61985302e-24])"),
        rule=lambda xp, g, y, x: g * xp.stable(xp.ndtr_grad(1, x) / xp.ndtr(x), _log_ndtr_slope, x),
        ulp=(4, 4),
        cost=11.0,
        scipy="log_ndtr",
        monotone=(RISING,),
    ),
)
