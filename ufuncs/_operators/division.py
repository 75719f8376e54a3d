"""Quotients and remainders."""

from .record import ANY_SIGN, BINARY, FLOATS, NUMBERS, POSITIVE, UNARY, ZERO, Operator

OPERATORS = (
    Operator(
        "divide",
        BINARY,
        FLOATS,
        "The quotient ``x1 / x2``.",
        ("[1, 2], 4", "array([0.25, 0.5 ])"),
        gradients=("g / x2", "-g * x1 / x2**2"),
        domain=(ANY_SIGN, POSITIVE),
        cost=1.5,
        aliases=("true_divide",),
    ),
    Operator(
        "floor_divide",
        BINARY,
        NUMBERS,
        "The quotient rounded down, ``x1 // x2``.",
        ("[7, -7], 2", "array([ 3, -4])"),
        gradients=(ZERO, ZERO),
        domain=(ANY_SIGN, POSITIVE),
        cost=4.0,
    ),
    Operator(
        "remainder",
        BINARY,
        NUMBERS,
        "The remainder with the sign of the divisor, ``x1 % x2``.",
        ("[7, -7], 3", "array([1, 2])"),
        gradients=("g where the remainder is defined", "-g * (x1 // x2)"),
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
        gradients=("g where the remainder is defined", "-g * (x1 - fmod(x1, x2)) / x2"),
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
        gradients=("-g / x**2",),
        domain=(POSITIVE,),
        cost=1.5,
    ),
)
