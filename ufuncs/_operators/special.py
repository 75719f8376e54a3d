"""The special functions of statistics."""

from typing import Any

from .dtypes import FLOATS
from .record import FALLING, RISING, UNARY, Operator
from .rule import Namespace, held


def _bell(xp: Namespace, x: Any, rate: float) -> Any:
    """exp(-rate * x**2), with the rounding of the square made up for."""
    x = held(xp, x, 40)
    square = x * x
    return xp.exp(-rate * square) * (1 - rate * xp.fma(x, x, -square))


def _variance(xp: Namespace, x: Any) -> Any:
    """x * (1 - x), whose derivative would cancel near a half."""
    return xp.where(xp.absolute(x - 0.5) < 0.25, 0.25 - (x - 0.5) ** 2, x * (1 - x))


OPERATORS = (
    Operator(
        "erf",
        UNARY,
        FLOATS,
        "The error function: the integral of ``2 / sqrt(pi) * exp(-t**2)`` from 0 to `x`.",
        ("[0.0, 1.0]", "array([0.        , 0.84270079])"),
        rule=lambda xp, g, y, x: g * 2 / xp.sqrt(xp.pi) * xp.stable(xp.exp(-(x**2)), _bell, x, 1),
        ulp=(2, 2),
        domain=((-4.0, 4.0),),
        cost=4.0,
        scipy="erf",
        monotone=(RISING,),
    ),
    Operator(
        "erfc",
        UNARY,
        FLOATS,
        "The complementary error function ``1 - erf(x)``, accurate however small it is.",
        ("[0.0, 10.0]", "array([1.00000000e+00, 2.08848758e-45])"),
        rule=lambda xp, g, y, x: -xp.erf_grad(g, x),
        ulp=(4, 4),
        domain=((-4.0, 8.0),),
        cost=7.0,
        scipy="erfc",
        monotone=(FALLING,),
    ),
    Operator(
        "ndtr",
        UNARY,
        FLOATS,
        "The standard normal distribution function ``erfc(-x / sqrt(2)) / 2``.",
        ("[0.0, 1.96]", "array([0.5      , 0.9750021])"),
        rule=lambda xp, g, y, x: (
            g / xp.sqrt(2 * xp.pi) * xp.stable(xp.exp(-(x**2) / 2), _bell, x, 0.5)
        ),
        ulp=(4, 4),
        cost=7.0,
        scipy="ndtr",
        monotone=(RISING,),
    ),
    Operator(
        "logit",
        UNARY,
        FLOATS,
        "The log-odds ``log(x / (1 - x))``, which is the inverse of `sigmoid`.",
        ("[0.5, 0.75]", "array([0.        , 1.09861229])"),
        notes="It is infinite at 0 and 1, and NaN beyond them.",
        rule=lambda xp, g, y, x: g / xp.stable(x * (1 - x), _variance, x),
        ulp=(4, 4),
        domain=((0.001, 0.999),),
        cost=4.0,
        scipy="logit",
        monotone=(RISING,),
    ),
)
