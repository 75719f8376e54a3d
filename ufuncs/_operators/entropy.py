"""The terms of the entropy and of the Kullback-Leibler divergence."""

from typing import Any

from .dtypes import FLOATS
from .record import BINARY, POSITIVE, UNARY, Operator
from .rule import Namespace, divisor_of


def _rel_entr_rule(xp: Namespace, g: Any, y: Any, x1: Any, x2: Any) -> Any:
    log_ratio = xp.stable(xp.log(x1 / x2), lambda xp: xp.log(x1) - xp.log(x2))
    return g * (log_ratio + 1), -g * x1 / divisor_of(xp, x1, x2)


OPERATORS = (
    Operator(
        "entr",
        UNARY,
        FLOATS,
        "A term of the entropy: ``-x * log(x)``, and 0 at 0.",
        ("[0.0, 0.5]", "array([0.        , 0.34657359])"),
        notes="For negative `x` it is -inf, with the warning of a division by zero.",
        rule=lambda xp, g, y, x: -g * (xp.log(x) + 1),
        ulp=(4, 4),
        domain=((0.001, 1.0),),
        cost=4.0,
        scipy="entr",
    ),
    Operator(
        "rel_entr",
        BINARY,
        FLOATS,
        "A term of the relative entropy: ``x1 * log(x1 / x2)``, and 0 where `x1` is 0.",
        ("[0.0, 0.5], 0.25", "array([0.        , 0.34657359])"),
        notes=(
            "It stays accurate where the operands are close, or their quotient would overflow. "
            "Where either is negative it is inf, with the warning of a division by zero."
        ),
        rule=_rel_entr_rule,
        ulp=(4, 4),
        domain=(POSITIVE, POSITIVE),
        cost=4.5,
        scipy="rel_entr",
    ),
)
