"""Between a tracer and its plain value."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...._tracing import current_tape
from ..following import follow
from ..operations import Operation, Tracer, as_array, is_traced, traceable, value_of

# The value is in a list, from which it is taken so that the tape does not hold it.
_revalued = Operation(lambda _, value: value.pop(), lambda g, _y, _x, value: g)


def with_value(formula: Any, value: Any) -> Any:
    """A new plain value, with the derivatives of a formula that equals it but for rounding."""
    return _revalued(formula, value=[value]) if is_traced(formula) else traceable(value)


def plain(x: Any) -> Any:
    """The values of anything like an array."""
    return value_of(x if type(x) is Tracer else as_array(x))


def truth(x: Any) -> Any:
    """As bools. The tape learns of each zero, since a small step may turn it true."""
    x = as_array(x)
    return x if x.dtype == bool else x != 0


def cast(x: Any, dtype: Any) -> Any:
    return x if dtype is None or x.dtype == dtype else x.astype(dtype)


def conjugate(x: Any) -> Any:
    is_complex = isinstance(x, complex) or (hasattr(x, "dtype") and x.dtype.kind == "c")
    return np.conjugate(x) if is_complex else x


def is_first_order() -> bool:
    """Whether a step that is recorded now will have plain arrays in its backward."""
    tape = current_tape()
    return tape is None or tape.first_order


def through_source(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """For the rare calls of a function whose rule has only the common ones."""
    return follow(function.__wrapped__, arguments, keywords)  # type: ignore[attr-defined]
