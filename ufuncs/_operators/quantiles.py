"""The inverses of erf, erfc and ndtr."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import FALLING, RISING, UNARY, Operator
from .rule import Namespace


def _growth(xp: Namespace, y: Any, tail: Any) -> Any:
    """exp(y**2), given erfc(|y|). Far out, the exponential would magnify the error of y."""
    is_far = (xp.absolute(y) > 2) & (tail > 0)
    quotient = xp.erfcx(xp.absolute(y)) / xp.where(is_far, tail, 1)
    return xp.where(is_far, quotient, xp.exp(xp.where(is_far, 0, y) ** 2))


def _erfinv_rule(xp: Namespace, g: Any, y: Any, x: Any) -> Any:
    growth = xp.stable(xp.exp(y**2), lambda xp: _growth(xp, y, 1 - xp.absolute(x)))
    return g * xp.sqrt(xp.pi) / 2 * growth


def _erfcinv_rule(xp: Namespace, g: Any, y: Any, x: Any) -> Any:
    growth = xp.stable(xp.exp(y**2), lambda xp: _growth(xp, y, xp.minimum(x, 2 - x)))
    return -g * xp.sqrt(xp.pi) / 2 * growth


def _ndtri_rule(xp: Namespace, g: Any, y: Any, x: Any) -> Any:
    growth = xp.stable(
        xp.exp(y**2 / 2), lambda xp: _growth(xp, y * math.sqrt(0.5), 2 * xp.minimum(x, 1 - x))
    )
    return g * xp.sqrt(2 * xp.pi) * growth


OPERATORS = (
    Operator(
        "erfinv",
        UNARY,
        FLOATS,
        "The inverse of `erf`.",
        ("[0.0, 0.5]", "array([0.        , 0.47693628])"),
        notes="It is infinite at -1 and 1, and NaN beyond them.",
        rule=_erfinv_rule,
        ulp=(4, 4),
        domain=((-0.999, 0.999),),
        cost=6.0,
        scipy="erfinv",
        monotone=(RISING,),
    ),
    Operator(
        "erfcinv",
        UNARY,
        FLOATS,
        "The inverse of `erfc`, accurate however small `x` is.",
        ("[1e-100, 0.5]", "array([15.0655747 ,  0.47693628])"),
        notes="It is infinite at 0 and 2, and NaN beyond them.",
        rule=_erfcinv_rule,
        ulp=(4, 4),
        domain=((0.001, 1.999),),
        cost=6.0,
        scipy="erfcinv",
        monotone=(FALLING,),
    ),
    Operator(
        "ndtri",
        UNARY,
        FLOATS,
        "The quantile of the standard normal distribution, which is the inverse of `ndtr`.",
        ("[0.5, 0.975]", "array([0.        , 1.95996398])"),
        notes="It is infinite at 0 and 1, and NaN beyond them.",
        rule=_ndtri_rule,
        ulp=(4, 4),
        domain=((0.001, 0.999),),
        cost=6.0,
        scipy="ndtri",
        monotone=(RISING,),
    ),
)
