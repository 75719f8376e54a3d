"""The gradient ufuncs have real loops only. These functions take their complex calls."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from .._functions.parts import from_parts, is_complex
from .._operators import Gufunc
from .._registry import record_of
from .primitives import ByRule


def stand_in_for(ufunc: np.ufunc, operands: Sequence[Any]) -> Callable[..., Any] | None:
    record = record_of(ufunc)
    if record is None or record.primal is None or not any(map(is_complex, operands)):
        return None
    operator, position = record.primal
    if not isinstance(operator, Gufunc):
        return _by_rule(operator.name, position)
    is_linear = operator.complex_loops and is_complex(operands[1])
    return partial(_by_parts, ufunc) if is_linear else None


@cache
def _by_rule(name: str, position: int) -> Callable[..., Any]:
    return ByRule(name).gradient(position).function


def _by_parts(
    transpose: np.ufunc, g: Any, x: Any, fixed: Any, /, out: Any = None, **keywords: Any
) -> Any:
    """For `take` and `trace`, which only move and add."""
    parts = (transpose(part(g), np.real(x), fixed, **keywords) for part in (np.real, np.imag))
    return np.positive(from_parts(*parts), out=out)
