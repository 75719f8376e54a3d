"""Exponentials and logarithms."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import ANY_SIGN, BINARY, POSITIVE, RISING, UNARY, Operator
from .rule import Namespace


def _gap(xp: Namespace, x1: Any, x2: Any) -> Any:
    # Equal infinities have no difference.
    return xp.stable(x1, lambda xp: xp.where(xp.isinf(x1) & (x1 == x2), 0, x1)) - x2


def _by_odds(xp: Namespace, g: Any, log_odds: Any) -> tuple[Any, Any]:
    return g * xp.sigmoid(log_odds), g * xp.sigmoid(-log_odds)


def _divisor(xp: Namespace, x1: Any, x2: Any) -> Any:
    """x2, but such that the quotient of two zeros is a constant zero."""
    return xp.where((x1 == 0) & (x2 == 0), math.inf, x2)


OPERATORS = (
    Operator(
        "exp",
        UNARY,
        FLOATS,
        "The exponential ``e ** x``.",
        ("[0.0, 1.0]", "array([1.        , 2.71828183])"),
        rule=lambda xp, g, y, x: g * y,
        inline=UNARY,
        ulp=(2, 1),
        cost=2.5,
        rounded=0.97,
        monotone=(RISING,),
        complex_cost=7.0,
    ),
    Operator(
        "exp2",
        UNARY,
        FLOATS,
        "The power of two ``2 ** x``.",
        ("[3.0, -1.0]", "array([8. , 0.5])"),
        rule=lambda xp, g, y, x: g * y * xp.log(2),
        ulp=(2, 1),
        cost=2.0,
        scipy="exp2",
        rounded=0.97,
        monotone=(RISING,),
    ),
    Operator(
        "expm1",
        UNARY,
        FLOATS,
        "``exp(x) - 1``, accurate for small `x`.",
        ("[0.0, 1e-20]", "array([0.e+00, 1.e-20])"),
        rule=lambda xp, g, y, x: g * xp.exp(x),
        ulp=(2, 1),
        cost=3.0,
        scipy="expm1",
        monotone=(RISING,),
        complex_cost=8.0,
    ),
    Operator(
        "log",
        UNARY,
        FLOATS,
        "The natural logarithm.",
        ("[1.0, 2.0]", "array([0.        , 0.69314718])"),
        rule=lambda xp, g, y, x: g / x,
        ulp=(2, 1),
        domain=(POSITIVE,),
        cost=3.0,
        rounded=0.995,
        monotone=(RISING,),
        complex_cost=10.0,
    ),
    Operator(
        "log2",
        UNARY,
        FLOATS,
        "The logarithm to base 2.",
        ("[8.0, 0.5]", "array([ 3., -1.])"),
        rule=lambda xp, g, y, x: g / xp.log(2) / x,
        ulp=(2, 1),
        domain=(POSITIVE,),
        cost=3.0,
        rounded=0.995,
        monotone=(RISING,),
    ),
    Operator(
        "log10",
        UNARY,
        FLOATS,
        "The logarithm to base 10.",
        ("[1000.0, 1.0]", "array([3., 0.])"),
        rule=lambda xp, g, y, x: g / xp.log(10) / x,
        ulp=(2, 1),
        domain=(POSITIVE,),
        cost=3.5,
        rounded=0.995,
        monotone=(RISING,),
    ),
    Operator(
        "log1p",
        UNARY,
        FLOATS,
        "``log(1 + x)``, accurate for small `x`.",
        ("[0.0, 1e-20]", "array([0.e+00, 1.e-20])"),
        rule=lambda xp, g, y, x: g / (1 + x),
        ulp=(2, 1),
        domain=((-0.9, 10.0),),
        cost=3.5,
        scipy="log1p",
        monotone=(RISING,),
        complex_cost=12.0,
    ),
    Operator(
        "cbrt",
        UNARY,
        FLOATS,
        "The real cube root.",
        ("[27.0, -8.0]", "array([ 3., -2.])"),
        rule=lambda xp, g, y, x: g * xp.stable(1 / (3 * y**2), lambda xp: (1 / y) ** 2 / 3),
        ulp=(2, 2),
        cost=3.0,
        scipy="cbrt",
        monotone=(RISING,),
    ),
    Operator(
        "logaddexp",
        BINARY,
        FLOATS,
        "``log(exp(x1) + exp(x2))``, without overflow.",
        ("[0.0, -np.inf], 0.0", "array([0.69314718, 0.        ])"),
        notes="Where the result cancels to near 0, its error is counted against the larger term.",
        rule=lambda xp, g, y, x1, x2: _by_odds(xp, g, _gap(xp, x1, x2)),
        ulp=(2, 2),
        cost=8.0,
        monotone=(RISING, RISING),
    ),
    Operator(
        "logaddexp2",
        BINARY,
        FLOATS,
        "``log2(2**x1 + 2**x2)``, without overflow.",
        ("[3.0, -np.inf], 3.0", "array([4., 3.])"),
        notes="Where the result cancels to near 0, its error is counted against the larger term.",
        rule=lambda xp, g, y, x1, x2: _by_odds(xp, g, _gap(xp, x1, x2) * xp.log(2)),
        ulp=(2, 2),
        cost=8.0,
        monotone=(RISING, RISING),
    ),
    Operator(
        "xlogy",
        BINARY,
        FLOATS,
        "``x1 * log(x2)``, and 0 where `x1` is 0 unless `x2` is NaN.",
        ("[0.0, 2.0], [0.0, 10.0]", "array([0.        , 4.60517019])"),
        rule=lambda xp, g, y, x1, x2: (g * xp.log(x2), g * x1 / xp.stable(x2, _divisor, x1, x2)),
        ulp=(4, 4),
        domain=(ANY_SIGN, POSITIVE),
        cost=4.0,
        scipy="xlogy",
    ),
)
