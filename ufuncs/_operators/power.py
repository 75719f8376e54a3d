"""Powers and roots."""

from .record import BINARY, FLOATS, NUMBERS, POSITIVE, UNARY, Operator

OPERATORS = (
    Operator(
        "power",
        BINARY,
        NUMBERS,
        "The power ``x1 ** x2``.",
        ("2.0, [3.0, -1.0]", "array([8. , 0.5])"),
        notes="Special values follow C99, whether the exponent is a scalar or an array.",
        gradients=("g * x2 * x1**(x2 - 1)", "g * x1**x2 * log(x1)"),
        ulp=(2, 1),
        domain=(POSITIVE, (-3.0, 3.0)),
        cost=10.0,
        aliases=("pow",),
    ),
    Operator(
        "sqrt",
        UNARY,
        FLOATS,
        "The square root.",
        ("[4.0, 9.0]", "array([2., 3.])"),
        gradients=("g / (2 * sqrt(x))",),
        domain=(POSITIVE,),
        cost=2.5,
    ),
    Operator(
        "rsqrt",
        UNARY,
        FLOATS,
        "The reciprocal square root ``1 / sqrt(x)``.",
        ("[4.0, 0.25]", "array([0.5, 2. ])"),
        gradients=("-g / (2 * x**1.5)",),
        ulp=(2, 2),
        domain=(POSITIVE,),
        cost=1.5,
    ),
)
