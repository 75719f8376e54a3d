"""The modified Bessel functions of orders 0 and 1, scaled by exp(-|x|)."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import UNARY, Operator
from .rule import Namespace, polynomial

# From here on the plain slopes' derivatives cancel, and so many asymptotic terms are enough.
_FAR, _TERMS = 25, 24


def _far_slope(xp: Namespace, order: int, a: Any) -> Any:
    """The derivative of Hankel's expansion, term by term."""
    term, coefficients = 1 / math.sqrt(2 * math.pi), []
    for k in range(_TERMS):
        coefficients.append(-(k + 0.5) * term)
        term *= ((2 * k + 1) ** 2 - 4 * order**2) / (8 * (k + 1))
    return xp.rsqrt(a) * (1 / a) * polynomial(1 / a, coefficients)


def _i0e_slope(xp: Namespace, x: Any) -> Any:
    is_far = xp.absolute(x) > _FAR
    far = xp.sign(x) * _far_slope(xp, 0, xp.where(is_far, xp.absolute(x), _FAR))
    return xp.where(is_far, far, xp.i1e(x) - xp.sign(x) * xp.i0e(x))


def _i1e_slope(xp: Namespace, x: Any) -> Any:
    """Near 0 it is exp(-a) (I1'(a) - I1(a)), with the series of I1."""
    a = xp.absolute(x)
    is_central, is_far = a < 1, a > _FAR
    near, middle = xp.where(is_central, a, 0), xp.where(is_central, 1, a)
    odd = [0.5 / (4**k * math.factorial(k) * math.factorial(k + 1)) for k in range(11)]
    series = polynomial(
        near, [c for k, term in enumerate(odd) for c in ((2 * k + 1) * term, -term)]
    )
    plain = xp.i0e(middle) - xp.i1e(middle) * (1 + 1 / middle)
    far = _far_slope(xp, 1, xp.where(is_far, a, _FAR))
    return xp.where(is_central, xp.exp(-near) * series, xp.where(is_far, far, plain))


OPERATORS = (
    Operator(
        "i0e",
        UNARY,
        FLOATS,
        "The modified Bessel function of order 0, scaled: ``exp(-abs(x)) * I0(x)``.",
        ("[0.0, 1000.0]", "array([1.        , 0.01261724])"),
        rule=lambda xp, g, y, x: g * xp.stable(xp.i1e(x) - xp.sign(x) * y, _i0e_slope, x),
        ulp=(4, 4),
        domain=((-20.0, 20.0),),
        cost=7.0,
        scipy="i0e",
    ),
    Operator(
        "i1e",
        UNARY,
        FLOATS,
        "The modified Bessel function of order 1, scaled: ``exp(-abs(x)) * I1(x)``.",
        ("[0.0, 1000.0]", "array([0.        , 0.01261093])"),
        rule=lambda xp, g, y, x: g * xp.stable(xp.i0e(x) - xp.sign(x) * y - y / x, _i1e_slope, x),
        ulp=(4, 4),
        domain=((-20.0, 20.0),),
        cost=7.0,
        scipy="i1e",
    ),
)
