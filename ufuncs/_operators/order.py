"""The operators that return one of their operands."""

from .record import ALL, ANY_SIGN, BINARY, Operator

_ZEROS = "-0.0 counts as less than +0.0."

OPERATORS = (
    Operator(
        "maximum",
        BINARY,
        ALL,
        "The larger operand, or NaN if either is NaN.",
        ("[1, 5], 3", "array([3, 5])"),
        notes=_ZEROS,
        gradients=("g where x1 > x2, g / 2 at a tie", "g where x2 > x1, g / 2 at a tie"),
    ),
    Operator(
        "minimum",
        BINARY,
        ALL,
        "The smaller operand, or NaN if either is NaN.",
        ("[1, 5], 3", "array([1, 3])"),
        notes=_ZEROS,
        gradients=("g where x1 < x2, g / 2 at a tie", "g where x2 < x1, g / 2 at a tie"),
    ),
    Operator(
        "clamp",
        ("x", "lo", "hi"),
        ALL,
        "`x` held between two bounds, ``minimum(maximum(x, lo), hi)``.",
        ("[1, 5, 9], 2, 6", "array([2, 5, 6])"),
        notes="With ``lo > hi`` the result is `hi`. A NaN in any operand gives NaN.",
        gradients=("g where lo <= x <= hi", "g where x < lo <= hi", "g where x > hi or lo > hi"),
        domain=(ANY_SIGN, (-6.0, -1.0), (1.0, 6.0)),
        cost=1.5,
    ),
)
