"""The operators that return one of their operands."""

from typing import Any

from .dtypes import ALL, BOOL
from .record import ANY_SIGN, BINARY, RISING, Operator
from .rule import Namespace

_ZEROS = "-0.0 counts as less than +0.0."


def _shares(xp: Namespace, g: Any, first_wins: Any, second_wins: Any) -> tuple[Any, Any]:
    return (
        xp.where(first_wins, g, xp.where(second_wins, 0, g / 2)),
        xp.where(second_wins, g, xp.where(first_wins, 0, g / 2)),
    )


OPERATORS = (
    Operator(
        "maximum",
        BINARY,
        ALL,
        "The larger operand, or NaN if either is NaN.",
        ("[1, 5], 3", "array([3, 5])"),
        notes=_ZEROS,
        rule=lambda xp, g, y, x1, x2: _shares(xp, g, x1 > x2, x2 > x1),
        selects=True,
        monotone=(RISING, RISING),
    ),
    Operator(
        "minimum",
        BINARY,
        ALL,
        "The smaller operand, or NaN if either is NaN.",
        ("[1, 5], 3", "array([1, 3])"),
        notes=_ZEROS,
        rule=lambda xp, g, y, x1, x2: _shares(xp, g, x1 < x2, x2 < x1),
        selects=True,
        monotone=(RISING, RISING),
    ),
    Operator(
        "fmax",
        BINARY,
        ALL,
        "The larger operand, or the other one if either is NaN.",
        ("[1.0, np.nan, 5.0], 3.0", "array([3., 3., 5.])"),
        notes=_ZEROS,
        rule=lambda xp, g, y, x1, x2: _shares(
            xp, g, (x1 > x2) | xp.isnan(x2), (x2 > x1) | xp.isnan(x1)
        ),
        selects=True,
        monotone=(RISING, RISING),
    ),
    Operator(
        "fmin",
        BINARY,
        ALL,
        "The smaller operand, or the other one if either is NaN.",
        ("[1.0, np.nan, 5.0], 3.0", "array([1., 3., 3.])"),
        notes=_ZEROS,
        rule=lambda xp, g, y, x1, x2: _shares(
            xp, g, (x1 < x2) | xp.isnan(x2), (x2 < x1) | xp.isnan(x1)
        ),
        selects=True,
        monotone=(RISING, RISING),
    ),
    Operator(
        "clamp",
        ("x", "lo", "hi"),
        ALL,
        "`x` held between two bounds, ``minimum(maximum(x, lo), hi)``.",
        ("[1, 5, 9], 2, 6", "array([2, 5, 6])"),
        notes="With ``lo > hi`` the result is `hi`. A NaN in any operand gives NaN.",
        rule=lambda xp, g, y, x, lo, hi: (
            xp.where((lo <= x) & (x <= hi), g, 0),
            xp.where((x < lo) & (lo <= hi), g, 0),
            xp.where((x > hi) | (lo > hi), g, 0),
        ),
        selects=True,
        domain=(ANY_SIGN, (-6.0, -1.0), (1.0, 6.0)),
        cost=1.5,
    ),
    Operator(
        "where",
        ("condition", "x", "y"),
        ALL,
        "`x` where the condition holds, and `y` elsewhere.",
        ("[True, False], [1, 2], 0", "array([1, 0])"),
        notes="A numeric condition holds where it is not zero. It never affects the dtype.",
        rule=lambda xp, g, _, condition, x, y: (
            xp.where(condition, g, 0),
            xp.where(condition, 0, g),
        ),
        inline=("x", "y"),
        selects=True,
        cost=1.2,
        fixed={"condition": BOOL},
        complex_cost=1.2,
    ),
)
