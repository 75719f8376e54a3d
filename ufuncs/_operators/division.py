"""Quotients and remainders."""

from .dtypes import FLOATS, NUMBERS
from .record import ANY_SIGN, BINARY, POSITIVE, UNARY, Operator

OPERATORS = (
    Operator(
        "divide",
        BINARY,
        FLOATS,
        "The quotient ``x1 / x2``.",
        ("[1, 2], 4", "array([0.25, 0.5 ])"),
        rule=lambda xp, g, y, x1, x2: (g / x2, -g * y / x2),
        inline=("x1",),
        domain=(ANY_SIGN, POSITIVE),
        cost=1.5,
        aliases=("true_divide",),
        complex_cost=3.5,
    ),
    Operator(
        "floor_divide",
        BINARY,
        NUMBERS,
        "The quotient rounded down, ``x1 // x2``.",
        ("[7, -7], 2", "array([ 3, -4])"),
        rule=lambda xp, g, y, x1, x2: (0, 0),
        domain=(ANY_SIGN, POSITIVE),
        cost=4.0,
    ),
    Operator(
        "remainder",
        BINARY,
        NUMBERS,
        "The remainder with the sign of the divisor, ``x1 % x2``.",
        ("[7, -7], 3", "array([1, 2])"),
        rule=lambda xp, g, y, x1, x2: (xp.where(xp.isnan(y), y, g), -g * xp.floor_divide(x1, x2)),
        domain=(ANY_SIGN, POSITIVE),
        cost=4.0,
        aliases=("mod",),
    ),
    Operator(
        "fmod",
        BINARY,
        NUMBERS,
        "The remainder with the sign of the dividend, as in C.",
        ("[7, -7], 3", "array([ 1, -1])"),
        rule=lambda xp, g, y, x1, x2: (xp.where(xp.isnan(y), y, g), -g * xp.rint((x1 - y) / x2)),
        domain=(ANY_SIGN, POSITIVE),
        cost=4.0,
    ),
    Operator(
        "reciprocal",
        UNARY,
        NUMBERS,
        "The reciprocal ``1 / x``, truncated for integers.",
        ("[2.0, 4.0]", "array([0.5 , 0.25])"),
        notes="The reciprocal of an integer 0 is 0, with a divide warning.",
        rule=lambda xp, g, y, x: -g * y**2,
        domain=(POSITIVE,),
        cost=1.5,
        complex_cost=3.5,
    ),
)
