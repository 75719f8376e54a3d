"""Powers and roots."""

from typing import Any

from .dtypes import FLOATS, NUMBERS
from .record import BINARY, FALLING, POSITIVE, RISING, UNARY, Operator
from .rule import Namespace


# These two keep infinities out of the derivatives that are zero: of x1**0, and of 0**x2.
def _lowered(xp: Namespace, x1: Any, x2: Any) -> Any:
    return x2 - xp.where(x2 == 0, x1 != 0, 1)


def _nonzero(xp: Namespace, x1: Any) -> Any:
    return xp.where(x1 == 0, 1, x1)


def _power_rule(xp: Namespace, g: Any, y: Any, x1: Any, x2: Any) -> tuple[Any, Any]:
    return (
        g * (x2 * x1 ** xp.stable(x2 - 1, _lowered, x1, x2)),
        g * y * xp.log(xp.stable(x1, _nonzero, x1)),
    )


OPERATORS = (
    Operator(
        "power",
        BINARY,
        NUMBERS,
        "The power ``x1 ** x2``.",
        ("2.0, [3.0, -1.0]", "array([8. , 0.5])"),
        notes="Special values follow C99, whether the exponent is a scalar or an array.",
        rule=_power_rule,
        ulp=(2, 1),
        domain=(POSITIVE, (-3.0, 3.0)),
        cost=10.0,
        aliases=("pow",),
        complex_cost=20.0,
    ),
    Operator(
        "float_power",
        BINARY,
        "d",
        "The power ``x1 ** x2``, in float64 or wider whatever the operands.",
        ("2, [3, -1]", "array([8. , 0.5])"),
        rule=_power_rule,
        ulp=(1, 1),
        domain=(POSITIVE, (-3.0, 3.0)),
        cost=10.0,
        kernel="power",
    ),
    Operator(
        "sqrt",
        UNARY,
        FLOATS,
        "The square root.",
        ("[4.0, 9.0]", "array([2., 3.])"),
        rule=lambda xp, g, y, x: g / xp.stable(2 * y, lambda xp: 2 * y + 0),
        inline=UNARY,
        domain=(POSITIVE,),
        cost=2.5,
        monotone=(RISING,),
        complex_cost=5.0,
    ),
    Operator(
        "rsqrt",
        UNARY,
        FLOATS,
        "The reciprocal square root ``1 / sqrt(x)``.",
        ("[4.0, 0.25]", "array([0.5, 2. ])"),
        rule=lambda xp, g, y, x: -g * (y * y * y) / 2,
        ulp=(2, 2),
        domain=(POSITIVE,),
        cost=1.5,
        monotone=(FALLING,),
    ),
)
