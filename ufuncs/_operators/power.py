"""Powers."""

from .record import BINARY, NUMBERS, POSITIVE, Operator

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
        cost=12.0,
        aliases=("pow",),
    ),
)
