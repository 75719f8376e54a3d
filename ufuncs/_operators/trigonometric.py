"""The circular functions, their inverses, and polar coordinates."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import BINARY, FALLING, RISING, UNARY, Operator
from .rule import Namespace, one_less_square

_ANY_ANGLE = "The error bound holds for every finite angle, however large."
_UNIT = ((-1.0, 1.0),)


def _cosine(xp: Namespace, along: Any, across: Any) -> Any:
    """along / hypot(along, across), whose derivative would cancel where `along` leads."""
    leads = xp.absolute(along) > xp.absolute(across)
    larger = _infinite_if_zero(xp, xp.absolute(xp.where(leads, along, across)))
    ratio = xp.where(leads, across, along) / larger
    return xp.where(leads, xp.sign(along) / xp.hypot(1, ratio), ratio / xp.hypot(1, ratio))


def _turning(xp: Namespace, along: Any, across: Any) -> Any:
    """along / (along**2 + across**2), with no overflow or underflow on the way."""
    return xp.hypot_grad_x1(1, along, across) / _infinite_if_zero(xp, xp.hypot(along, across))


def _infinite_if_zero(xp: Namespace, divisor: Any) -> Any:
    """So that every derivative is 0 at the origin."""
    return xp.where(divisor == 0, math.inf, divisor)


def _sinc_slope(xp: Namespace, y: Any, x: Any) -> Any:
    """Near 0 the quotient's derivatives cancel, and those of the series do not."""
    is_central = xp.absolute(x) < 0.5
    near, far = xp.where(is_central, x, 0), xp.where(is_central, 1, x)
    square, series = near * near, 0
    for k in range(13, 0, -1):
        series = series * square + 2 * k * (-(math.pi**2)) ** k / math.factorial(2 * k + 1)
    whole = xp.rint(far)
    cosine = xp.cos(math.pi * (far - whole)) * (1 - 2 * xp.remainder(whole, 2))
    return xp.where(is_central, near * series, (cosine - y) / far)


OPERATORS = (
    Operator(
        "sin",
        UNARY,
        FLOATS,
        "The sine of an angle in radians.",
        ("[0.0, 1.0]", "array([0.        , 0.84147098])"),
        notes=_ANY_ANGLE,
        rule=lambda xp, g, y, x: g * xp.cos(x),
        inline=UNARY,
        ulp=(2, 1),
        cost=3.5,
        rounded=0.97,
        complex_cost=9.0,
    ),
    Operator(
        "cos",
        UNARY,
        FLOATS,
        "The cosine of an angle in radians.",
        ("[0.0, 1.0]", "array([1.        , 0.54030231])"),
        notes=_ANY_ANGLE,
        rule=lambda xp, g, y, x: -g * xp.sin(x),
        inline=UNARY,
        ulp=(2, 1),
        cost=3.5,
        rounded=0.97,
        complex_cost=9.0,
    ),
    Operator(
        "tan",
        UNARY,
        FLOATS,
        "The tangent of an angle in radians.",
        ("[0.0, 1.0]", "array([0.        , 1.55740772])"),
        notes=_ANY_ANGLE,
        rule=lambda xp, g, y, x: g * (1 + y**2),
        ulp=(1, 1),
        cost=6.5,
    ),
    Operator(
        "sinc",
        UNARY,
        FLOATS,
        "The normalised sinc function ``sin(pi * x) / (pi * x)``, and 1 at 0.",
        ("[0.0, 0.5, 1.0]", "array([1.        , 0.63661977, 0.        ])"),
        notes="It is exactly 0 at the other whole numbers. At infinity it is NaN, as in NumPy.",
        rule=lambda xp, g, y, x: g * xp.stable((xp.cos(xp.pi * x) - y) / x, _sinc_slope, y, x),
        ulp=(2, 2),
        cost=4.0,
        numpy_function=True,
    ),
    Operator(
        "arcsin",
        UNARY,
        FLOATS,
        "The inverse sine, in ``[-pi/2, pi/2]``.",
        ("[0.0, 1.0]", "array([0.        , 1.57079633])"),
        rule=lambda xp, g, y, x: g * xp.rsqrt(one_less_square(xp, x)),
        ulp=(1, 1),
        domain=_UNIT,
        cost=3.5,
        aliases=("asin",),
        monotone=(RISING,),
    ),
    Operator(
        "arccos",
        UNARY,
        FLOATS,
        "The inverse cosine, in ``[0, pi]``.",
        ("[1.0, -1.0]", "array([0.        , 3.14159265])"),
        rule=lambda xp, g, y, x: -xp.arcsin_grad(g, x),
        ulp=(2, 1),
        domain=_UNIT,
        cost=3.5,
        aliases=("acos",),
        monotone=(FALLING,),
    ),
    Operator(
        "arctan",
        UNARY,
        FLOATS,
        "The inverse tangent, in ``[-pi/2, pi/2]``.",
        ("[0.0, 1.0]", "array([0.        , 0.78539816])"),
        rule=lambda xp, g, y, x: g * xp.stable(1 / (1 + x**2), lambda xp: xp.hypot(1, x) ** -2),
        ulp=(2, 1),
        cost=4.0,
        aliases=("atan",),
        rounded=0.97,
        monotone=(RISING,),
    ),
    Operator(
        "arctan2",
        BINARY,
        FLOATS,
        "The angle of the point with ordinate `x1` and abscissa `x2`, in ``[-pi, pi]``.",
        ("1.0, [1.0, -1.0]", "array([0.78539816, 2.35619449])"),
        notes="Zeros and infinities follow C99. Both gradients are 0 at the origin.",
        rule=lambda xp, g, y, x1, x2: (
            g * xp.stable(x2 / (x1**2 + x2**2), _turning, x2, x1),
            -g * xp.stable(x1 / (x1**2 + x2**2), _turning, x1, x2),
        ),
        ulp=(2, 2),
        cost=6.0,
        aliases=("atan2",),
    ),
    Operator(
        "hypot",
        BINARY,
        FLOATS,
        "The length ``sqrt(x1**2 + x2**2)``, with no overflow or underflow on the way.",
        ("[3.0, 5.0], [4.0, 12.0]", "array([ 5., 13.])"),
        notes="An infinity outweighs a NaN. Both gradients are 0 at the origin.",
        rule=lambda xp, g, y, x1, x2: (
            g * xp.stable(x1 / y, _cosine, x1, x2),
            g * xp.stable(x2 / y, _cosine, x2, x1),
        ),
        ulp=(1, 1),
        cost=2.5,
    ),
    Operator(
        "deg2rad",
        UNARY,
        FLOATS,
        "An angle in degrees, converted to radians.",
        ("[90.0, 180.0]", "array([1.57079633, 3.14159265])"),
        rule=lambda xp, g, y, x: xp.deg2rad(g),
        aliases=("radians",),
        monotone=(RISING,),
    ),
    Operator(
        "rad2deg",
        UNARY,
        FLOATS,
        "An angle in radians, converted to degrees.",
        ("[np.pi / 2, np.pi]", "array([ 90., 180.])"),
        rule=lambda xp, g, y, x: xp.rad2deg(g),
        aliases=("degrees",),
        monotone=(RISING,),
    ),
)
