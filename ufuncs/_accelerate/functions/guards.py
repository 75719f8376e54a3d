"""What the replacements take."""

from typing import Any

import numpy as np

from ..._operators.dtypes import ALL, COMPLEX

DECLINED: Any = NotImplemented
_EVERY = frozenset(map(np.dtype, ALL + COMPLEX))
REAL = frozenset(map(np.dtype, ALL))
WIDE_FLOATS = frozenset(map(np.dtype, "fd"))
_SCALARS = frozenset({bool, float, complex, *(np.dtype(code).type for code in ALL + COMPLEX)})


def is_array(x: Any, dtypes: frozenset[Any] = _EVERY) -> bool:
    return type(x) is np.ndarray and x.dtype in dtypes and x.dtype.metadata is None


def is_scalar(x: Any) -> bool:
    if type(x) is int:
        return abs(x) <= 2**53  # NumPy's ways to convert a larger one differ in their rounding
    return type(x) in _SCALARS


def raising() -> np.errstate:
    """Makes an exception of what the program would notice."""
    noticed: Any = {flag: "raise" for flag, action in np.geterr().items() if action != "ignore"}
    return np.errstate(**noticed)


def typed(x: Any, dtype: np.dtype[Any]) -> Any:
    """A scalar in that dtype. It raises for one of which NumPy would complain."""
    if type(x) is np.ndarray:
        return x
    if type(x) is not dtype.type and x and not 1e-4 < abs(complex(x)) < 6e4:
        with raising():
            return dtype.type(x)
    return dtype.type(x)
