"""The hyperbolic functions and their inverses."""

from typing import Any

from .dtypes import FLOATS
from .record import RISING, UNARY, Operator
from .rule import Namespace, one_less_square


def _sech_squared(xp: Namespace, y: Any, x: Any) -> Any:
    """By sech(x) = (1 + y) / exp(x), in the half plane where that neither cancels nor overflows."""
    is_left = xp.real(x) < 0
    return ((1 + xp.where(is_left, -y, y)) * xp.exp(xp.where(is_left, x, -x))) ** 2


OPERATORS = (
    Operator(
        "sinh",
        UNARY,
        FLOATS,
        "The hyperbolic sine.",
        ("[0.0, 1.0]", "array([0.        , 1.17520119])"),
        rule=lambda xp, g, y, x: g * xp.cosh(x),
        inline=UNARY,
        ulp=(2, 1),
        cost=3.5,
        monotone=(RISING,),
        complex_cost=9.0,
    ),
    Operator(
        "cosh",
        UNARY,
        FLOATS,
        "The hyperbolic cosine.",
        ("[0.0, 1.0]", "array([1.        , 1.54308063])"),
        rule=lambda xp, g, y, x: g * xp.sinh(x),
        inline=UNARY,
        ulp=(2, 1),
        cost=3.5,
        complex_cost=9.0,
    ),
    Operator(
        "tanh",
        UNARY,
        FLOATS,
        "The hyperbolic tangent.",
        ("[0.0, 1.0]", "array([0.        , 0.76159416])"),
        rule=lambda xp, g, y, x: g * xp.without_kernel(1 - y**2, _sech_squared, y, x),
        ulp=(2, 2),
        cost=3.0,
        monotone=(RISING,),
        complex_cost=11.0,
    ),
    Operator(
        "arcsinh",
        UNARY,
        FLOATS,
        "The inverse hyperbolic sine.",
        ("[0.0, 1.0]", "array([0.        , 0.88137359])"),
        rule=lambda xp, g, y, x: g / xp.hypot(1, x),
        ulp=(2, 1),
        cost=7.0,
        aliases=("asinh",),
        monotone=(RISING,),
    ),
    Operator(
        "arccosh",
        UNARY,
        FLOATS,
        "The inverse hyperbolic cosine.",
        ("[1.0, 2.0]", "array([0.       , 1.3169579])"),
        rule=lambda xp, g, y, x: g * xp.rsqrt(x - 1) * xp.rsqrt(x + 1),
        ulp=(2, 1),
        domain=((1.1, 10.0),),
        cost=7.0,
        aliases=("acosh",),
        monotone=(RISING,),
    ),
    Operator(
        "arctanh",
        UNARY,
        FLOATS,
        "The inverse hyperbolic tangent.",
        ("[0.0, 0.5]", "array([0.        , 0.54930614])"),
        rule=lambda xp, g, y, x: g / one_less_square(xp, x),
        ulp=(2, 1),
        domain=((-0.99, 0.99),),
        cost=3.5,
        aliases=("atanh",),
        monotone=(RISING,),
    ),
)
