"""Rounding."""

from .dtypes import ALL, FLOATS, INT64, NUMBERS
from .record import ANY_SIGN, RISING, UNARY, Operator


def _to_whole(name: str, dtypes: str, summary: str, of_samples: str) -> Operator:
    example = ("[-1.5, 2.5]", f"array([{of_samples}])")
    return Operator(
        name, UNARY, dtypes, summary, example, rule=lambda xp, g, y, x: 0, monotone=(RISING,)
    )


OPERATORS = (
    _to_whole("ceil", ALL, "The least whole number that is not below `x`.", "-1.,  3."),
    _to_whole("floor", ALL, "The greatest whole number that is not above `x`.", "-2.,  2."),
    _to_whole("trunc", ALL, "`x` without its fraction.", "-1.,  2."),
    _to_whole("rint", FLOATS, "The nearest whole number, ties to even.", "-2.,  2."),
    Operator(
        "round_decimals",
        ("x", "decimals"),
        NUMBERS,
        "`x` rounded to a number of decimal places, ties to even.",
        ("1234.567, [1, -2]", "array([1234.6, 1200. ])"),
        notes=(
            "A float gives ``rint(x * 10**decimals) / 10**decimals``, or `x` itself where that "
            "product is too large to have a fraction. An integer is rounded exactly; one that "
            "no longer fits wraps, with an overflow warning."
        ),
        rule=lambda xp, g, y, x, decimals: 0,
        domain=(ANY_SIGN, (0.0, 4.0)),
        cost=2.0,
        fixed={"decimals": INT64},
    ),
)
