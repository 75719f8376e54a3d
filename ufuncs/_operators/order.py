"""The operators that return one of their operands."""

from .record import ALL, ANY_SIGN, BINARY, BOOL, Operator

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
        "fmax",
        BINARY,
        ALL,
        "The larger operand, or the other one if either is NaN.",
        ("[1.0, np.nan, 5.0], 3.0", "array([3., 3., 5.])"),
        notes=_ZEROS,
        gradients=(
            "g where x1 > x2 or x2 is NaN, g / 2 at a tie",
            "g where x2 > x1 or x1 is NaN, g / 2 at a tie",
        ),
    ),
    Operator(
        "fmin",
        BINARY,
        ALL,
        "The smaller operand, or the other one if either is NaN.",
        ("[1.0, np.nan, 5.0], 3.0", "array([1., 3., 3.])"),
        notes=_ZEROS,
        gradients=(
            "g where x1 < x2 or x2 is NaN, g / 2 at a tie",
            "g where x2 < x1 or x1 is NaN, g / 2 at a tie",
        ),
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
    Operator(
        "where",
        ("condition", "x", "y"),
        ALL,
        "`x` where the condition holds, and `y` elsewhere.",
        ("[True, False], [1, 2], 0", "array([1, 0])"),
        notes="A numeric condition holds where it is not zero. It never affects the dtype.",
        gradients=(None, "g where condition", "g where not condition"),
        cost=1.2,
        fixed={"condition": BOOL},
    ),
)
