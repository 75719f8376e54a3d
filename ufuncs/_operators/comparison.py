"""Comparisons, and the predicates that classify a number."""

from .dtypes import ALL, FLOATS
from .record import BINARY, UNARY, Operator


def _comparison(name: str, symbol: str, of_1_2_3_with_2: str) -> Operator:
    return Operator(
        name,
        BINARY,
        ALL,
        f"Whether ``x1 {symbol} x2``.",
        ("[1, 2, 3], 2", f"array([{of_1_2_3_with_2}])"),
        predicate=True,
        complex_cost=1.0 if name in ("equal", "not_equal") else 0.0,
        mixed_loops=("qQ->?", "Qq->?"),
    )


def _class(name: str, dtypes: str, summary: str, of_samples: str) -> Operator:
    example = ("[-1.0, np.inf, np.nan]", f"array([{of_samples}])")
    complex_cost = 1.0 if dtypes == ALL else 0.0
    return Operator(
        name, UNARY, dtypes, summary, example, predicate=True, complex_cost=complex_cost
    )


OPERATORS = (
    _comparison("greater", ">", "False, False,  True"),
    _comparison("greater_equal", ">=", "False,  True,  True"),
    _comparison("less", "<", " True, False, False"),
    _comparison("less_equal", "<=", " True,  True, False"),
    _comparison("equal", "==", "False,  True, False"),
    _comparison("not_equal", "!=", " True, False,  True"),
    _class("isnan", ALL, "Whether `x` is NaN.", "False, False,  True"),
    _class("isinf", ALL, "Whether `x` is an infinity.", "False,  True, False"),
    _class("isfinite", ALL, "Whether `x` is neither NaN nor an infinity.", " True, False, False"),
    _class("signbit", FLOATS, "Whether the sign bit of `x` is set.", " True, False, False"),
)
