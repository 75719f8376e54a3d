"""Tells which operands the loops here can take."""

from typing import Any

import numpy as np

from .._operators.dtypes import ALL, COMPLEX

NUMBER_TYPES = (float, int, bool, complex)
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
    return operand if _is_number(operand, dtypes) else None


def _is_number(operand: Any, dtypes: str) -> bool:
    return type(operand) in NUMBER_TYPES and (type(operand) is not complex or COMPLEX in dtypes)


def as_number(operand: Any, dtypes: str = ALL + COMPLEX) -> Any:
    """An array, which may be of a subclass, or a Python number. Other dtypes are refused."""
    if _is_number(operand, dtypes):
        return operand
    array = np.asanyarray(operand)
    if not has_loops(array.dtype, dtypes):
        others = ", or complex numbers of those" * (COMPLEX in dtypes)
        raise TypeError(
            f"gradients need bools, integers or floats of up to 64 bits{others}, not {array.dtype}"
        )
    return array


def as_real(operand: Any) -> Any:
    return as_number(operand, ALL)
