"""Exponentials and logarithms."""

from .record import FLOATS, POSITIVE, UNARY, Operator

OPERATORS = (
    Operator(
        "exp",
        UNARY,
        FLOATS,
        "The exponential ``e ** x``.",
        ("[0.0, 1.0]", "array([1.        , 2.71828183])"),
        gradients=("g * exp(x)",),
        ulp=(2, 1),
        cost=3.0,
    ),
    Operator(
        "log",
        UNARY,
        FLOATS,
        "The natural logarithm.",
        ("[1.0, 2.0]", "array([0.        , 0.69314718])"),
        gradients=("g / x",),
        ulp=(2, 1),
        domain=(POSITIVE,),
        cost=4.0,
    ),
)
