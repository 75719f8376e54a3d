"""`round`: NumPy's signature over the ufunc round_decimals."""

import operator
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .._kernels import handler
from .._operators.dtypes import NUMBERS
from .._registry import UFUNCS
from .operands import plain

_round = UFUNCS["round_decimals"]

# Beyond this many decimals either way, every dtype gives the same result.
_MOST_DECIMALS = 1000


def round(a: ArrayLike, decimals: int = 0, out: Any = None) -> Any:
    """Round to a number of decimal places, ties to even, as `numpy.round` does.

    Unlike NumPy's, it rounds integers exactly and never overflows on the way to a finite result.
    Masked arrays and dtypes without loops here are left to NumPy's function.

    Examples
    --------
    >>> uf.round([0.125, 2.718], 2)
    array([0.12, 2.72])
    """
    decimals = operator.index(decimals)
    if not -_MOST_DECIMALS <= decimals <= _MOST_DECIMALS:
        decimals = _MOST_DECIMALS if decimals > 0 else -_MOST_DECIMALS
    x = plain(a, NUMBERS)
    if x is None and out is None and (handle := handler("round", a)):
        return handle(a, decimals)
    if x is None and not _rounds_itself(type(a)):
        x = None if plain(np.asarray(a), NUMBERS) is None else a
    if x is None or type(x) is bool:
        # Dask's function has no `out`.
        return np.round(cast(Any, a), decimals, **({} if out is None else {"out": out}))
    return _round(np.asarray(x) if type(x) is int else x, decimals, out)


def _rounds_itself(kind: type) -> bool:
    """Whether `numpy.round` treats this type as more than its numbers, as it does not a memmap."""
    return any(
        getattr(kind, hook, None) not in (None, getattr(np.ndarray, hook))
        for hook in ("round", "__array_function__", "__array_ufunc__")
    )
