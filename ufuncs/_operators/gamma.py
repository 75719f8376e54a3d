"""The gamma function and its kin."""

import math
from typing import Any

from .dtypes import FLOATS
from .record import BINARY, POSITIVE, UNARY, Operator
from .rule import Namespace

# Gauss and Legendre's rule of four points on [0, 1]: the nodes, each with its weight.
_QUADRATURE = tuple(
    (0.5 + side * math.sqrt(3 / 7 + k * 2 / 7 * math.sqrt(1.2)) / 2, (18 - k * math.sqrt(30)) / 72)
    for k in (-1, 1)
    for side in (-1, 1)
)


def _integrated_fall(xp: Namespace, x: Any, step: Any) -> Any:
    """The fall as an integral of trigamma, where the step is so short that its ends cancel."""
    to_pole = xp.where(x > 0, x, xp.absolute(xp.subtract(x, xp.rint(x))))
    first, *others = (weight * xp.polygamma(1, x + node * step) for node, weight in _QUADRATURE)
    is_short = 32 * xp.absolute(step) < to_pole
    return xp.where(is_short, -step * sum(others, first), xp.digamma(x) - xp.digamma(x + step))


def _fall(xp: Namespace, x: Any, step: Any, total: Any) -> Any:
    return xp.stable(xp.digamma(x) - xp.digamma(total), _integrated_fall, x, step)


OPERATORS = (
    Operator(
        "gamma",
        UNARY,
        FLOATS,
        "The gamma function, which is ``(x - 1)!`` for whole `x`.",
        ("[0.5, 5.0]", "array([ 1.77245385, 24.        ])"),
        notes="It is inf at 0.0, -inf at -0.0, and NaN at the negative whole numbers.",
        rule=lambda xp, g, y, x: g * y * xp.digamma(x),
        ulp=(16, 16),
        domain=(POSITIVE,),
        cost=20.0,
        scipy="gamma",
    ),
    Operator(
        "gammaln",
        UNARY,
        FLOATS,
        "The logarithm of ``abs(gamma(x))``, which does not overflow with it.",
        ("[1.0, 1000.0]", "array([   0.        , 5905.22042321])"),
        notes=(
            "It is inf at zero and at the negative whole numbers. For negative `x`, the error is "
            "counted in ULPs of the larger term of ``log(pi / abs(sin(pi * x))) - gammaln(1 - x)``."
        ),
        rule=lambda xp, g, y, x: g * xp.digamma(x),
        ulp=(4, 4),
        domain=(POSITIVE,),
        cost=12.0,
        scipy="gammaln",
    ),
    Operator(
        "digamma",
        UNARY,
        FLOATS,
        "The derivative of `gammaln`, also known as psi.",
        ("[1.0, 10.0]", "array([-0.57721566,  2.25175259])"),
        notes=(
            "It is -inf at 0.0, inf at -0.0, and NaN at the negative whole numbers. For negative "
            "`x`, the error is counted in ULPs of the larger term of "
            "``digamma(1 - x) - pi / tan(pi * x)``."
        ),
        rule=lambda xp, g, y, x: g * xp.polygamma(1, x),
        ulp=(4, 4),
        domain=(POSITIVE,),
        cost=12.0,
        aliases=("psi",),
        scipy="psi",
    ),
    Operator(
        "polygamma",
        ("n", "x"),
        FLOATS,
        "The `n`-th derivative of `digamma` at `x`.",
        ("[1, 2], 1.0", "array([ 1.64493407, -2.40411381])"),
        notes=(
            "It is NaN unless `n` is whole and not negative. From order 1 on, it is infinite at "
            "zero and at the negative whole numbers. Even orders have a zero between those, where "
            "the error is counted in ULPs of the nearest pole's term."
        ),
        rule=lambda xp, g, y, n, x: (0, g * xp.polygamma(n + 1, x)),
        ulp=(16, 16),
        domain=((1.0, 3.0), POSITIVE),
        cost=20.0,
        scipy="polygamma",
    ),
    Operator(
        "betaln",
        BINARY,
        FLOATS,
        "The logarithm of ``abs(gamma(x1) * gamma(x2) / gamma(x1 + x2))``, the beta function.",
        ("2.0, [3.0, 1e20]", "array([ -2.48490665, -92.10340372])"),
        notes=(
            "It stays accurate where one operand dwarfs the other. Near its zeros, the error is "
            "counted in ULPs of the largest term that cancels, as is that of its gradients if an "
            "operand is negative."
        ),
        rule=lambda xp, g, y, x1, x2: (
            g * _fall(xp, x1, x2, x1 + x2),
            g * _fall(xp, x2, x1, x1 + x2),
        ),
        ulp=(16, 16),
        domain=(POSITIVE, POSITIVE),
        cost=40.0,
        scipy="betaln",
    ),
)
