"""Tells which operands the loops here can take."""

from typing import Any

import numpy as np

from .._operators.dtypes import ALL

NUMBER_TYPES = (float, int, bool)
"""Python's own, which are weak: they take the dtype of the other operands."""


def has_loops(dtype: np.dtype[Any], dtypes: str = ALL) -> bool:
    return dtype.char in dtypes and dtype.isbuiltin != 2  # another package's may share a character


def plain(operand: Any, dtypes: str = ALL) -> Any:
    """The operand as an array or Python number; None if NumPy's function has to take it.

    That goes for subclasses, duck arrays and the dtypes that have no loop here.
    """
    kind = type(operand)
    if kind is list or kind is tuple or isinstance(operand, np.generic):
        operand, kind = np.asarray(operand), np.ndarray
    if kind is np.ndarray:
        return operand if has_loops(operand.dtype, dtypes) else None
    return operand if kind in NUMBER_TYPES else None


def as_real(operand: Any) -> Any:
    """An array, which may be of a subclass, or a Python number. Other dtypes are refused."""
    if type(operand) in NUMBER_TYPES:
        return operand
    array = np.asanyarray(operand)
    if not has_loops(array.dtype):
        raise TypeError(
            f"gradients need bools, integers or floats of up to 64 bits, not {array.dtype}"
        )
    return array
