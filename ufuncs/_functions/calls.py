"""A call of `clip`, `round` or `np.where` as the call of an operator, for `fuse` and gradients.

Each function here has the name and the parameters of the one that it reads, so that Python's own
message names a wrong argument. It gives the operator's name, its operands, and `out`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from . import clipping, rounding
from .clipping import NOT_GIVEN, clip_bounds

OperatorCall = tuple[str, tuple[Any, ...], Any]


def clip(
    a: Any,
    a_min: Any = NOT_GIVEN,
    a_max: Any = NOT_GIVEN,
    out: Any = None,
    *,
    min: Any = NOT_GIVEN,
    max: Any = NOT_GIVEN,
) -> OperatorCall:
    lo, hi = clip_bounds(a_min, a_max, min, max)
    # An absent bound is an infinite one, so that x on the other bound still gets all of g.
    return "clamp", (a, -math.inf if lo is None else lo, math.inf if hi is None else hi), out


def round(a: Any, decimals: int = 0, out: Any = None) -> OperatorCall:
    return "round_decimals", (a, operator.index(decimals)), out


def where(condition: Any, x: Any = NOT_GIVEN, y: Any = NOT_GIVEN, /) -> OperatorCall:
    if x is NOT_GIVEN or y is NOT_GIVEN:
        raise TypeError(
            "np.where without both choices is no operator: use np.where(condition, a, b)"
        )
    return "where", (condition, x, y), None


READERS: dict[Callable[..., Any], Callable[..., OperatorCall]] = {
    **dict.fromkeys((clipping.clip, np.clip), clip),
    **dict.fromkeys((rounding.round, np.round, np.around), round),
    np.where: where,
}
