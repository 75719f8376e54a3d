"""The special functions of statistics."""

from .record import FLOATS, UNARY, Operator

OPERATORS = (
    Operator(
        "erf",
        UNARY,
        FLOATS,
        "The error function: the integral of ``2 / sqrt(pi) * exp(-t**2)`` from 0 to `x`.",
        ("[0.0, 1.0]", "array([0.        , 0.84270079])"),
        gradients=("g * 2 / sqrt(pi) * exp(-x**2)",),
        ulp=(2, 2),
        domain=((-4.0, 4.0),),
        cost=4.0,
        scipy="erf",
    ),
    Operator(
        "erfc",
        UNARY,
        FLOATS,
        "The complementary error function ``1 - erf(x)``, accurate however small it is.",
        ("[0.0, 10.0]", "array([1.00000000e+00, 2.08848758e-45])"),
        gradients=("-g * 2 / sqrt(pi) * exp(-x**2)",),
        ulp=(4, 4),
        domain=((-4.0, 8.0),),
        cost=7.0,
        scipy="erfc",
    ),
    Operator(
        "ndtr",
        UNARY,
        FLOATS,
        "The standard normal distribution function ``erfc(-x / sqrt(2)) / 2``.",
        ("[0.0, 1.96]", "array([0.5      , 0.9750021])"),
        gradients=("g * exp(-x**2 / 2) / sqrt(2 * pi)",),
        ulp=(4, 4),
        cost=7.0,
        scipy="ndtr",
    ),
    Operator(
        "logit",
        UNARY,
        FLOATS,
        "The log-odds ``log(x / (1 - x))``, which is the inverse of `sigmoid`.",
        ("[0.5, 0.75]", "array([0.        , 1.09861229])"),
        notes="It is infinite at 0 and 1, and NaN beyond them.",
        gradients=("g / (x * (1 - x))",),
        ulp=(4, 4),
        domain=((0.001, 0.999),),
        cost=4.0,
        scipy="logit",
    ),
)
