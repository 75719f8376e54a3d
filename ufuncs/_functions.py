"""`clip` and `round`: NumPy's signatures over the ufuncs clamp and round_decimals."""

import operator
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from ._kernels import handler
from ._operators.record import ALL, INTEGERS, NUMBERS
from ._registry import UFUNCS

_clamp, _maximum, _minimum, _round = (
    UFUNCS[name] for name in ("clamp", "maximum", "minimum", "round_decimals")
)

NOT_GIVEN: Any = object()

# Beyond this many decimals either way, every dtype gives the same result.
_MOST_DECIMALS = 1000

_INTEGER_RANGES = {code: (np.iinfo(code).min, np.iinfo(code).max) for code in INTEGERS}


def plain(operand: Any, dtypes: str = ALL) -> Any:
    """The operand as an array or Python number; None if NumPy's function has to take it.

    That goes for subclasses, duck arrays and the dtypes that have no loop here.
    """
    kind = type(operand)
    if kind is list or kind is tuple or isinstance(operand, np.generic):
        operand, kind = np.asarray(operand), np.ndarray
    if kind is np.ndarray:
        return operand if operand.dtype.char in dtypes and operand.dtype.isbuiltin != 2 else None
    return operand if kind is float or kind is int or kind is bool else None


def clip_bounds(a_min: Any, a_max: Any, min: Any, max: Any) -> tuple[Any, Any]:
    """The two bounds, however they were spelt; None for one that is absent."""
    if a_min is NOT_GIVEN and a_max is NOT_GIVEN:
        return (None if min is NOT_GIVEN else min), (None if max is NOT_GIVEN else max)
    if a_min is NOT_GIVEN or a_max is NOT_GIVEN:
        missing = "a_min" if a_min is NOT_GIVEN else "a_max"
        raise TypeError(f"clip() missing 1 required positional argument: {missing!r}")
    if min is not NOT_GIVEN or max is not NOT_GIVEN:
        raise ValueError("pass the bounds as `a_min` and `a_max` or as `min` and `max`, not both")
    return a_min, a_max


def clip(
    a: ArrayLike,
    a_min: ArrayLike | None = NOT_GIVEN,
    a_max: ArrayLike | None = NOT_GIVEN,
    out: Any = None,
    *,
    min: ArrayLike | None = NOT_GIVEN,
    max: ArrayLike | None = NOT_GIVEN,
    **kwargs: Any,
) -> Any:
    """Hold the values of `a` between two bounds, as `numpy.clip` does.

    A bound of None is no bound. Further keywords go to the ufunc `clamp`.

    Examples
    --------
    >>> uf.clip([-1.0, 0.5, 2.0], 0, 1)
    array([0. , 0.5, 1. ])
    """
    low, high = clip_bounds(a_min, a_max, min, max)
    x, lo, hi = plain(a), plain(low), plain(high)
    if x is not None and type(x) is not np.ndarray:
        x = plain(np.asarray(x))
    if (
        x is None
        or (lo is None and low is not None)
        or (hi is None and high is not None)
        or ("dtype" in kwargs and np.dtype(kwargs["dtype"]).char not in ALL)
    ):
        if out is None and not kwargs and (handle := handler("clip", a, low, high)):
            return handle(a, low, high)
        return np.clip(a, low, high, out=out, **kwargs)
    return hold_between(x, x.dtype, lo, hi, out, kwargs)


def hold_between(
    x: Any, dtype: np.dtype[Any], lo: Any, hi: Any, out: Any, kwargs: dict[str, Any]
) -> Any:
    """`clip` by the one ufunc that the bounds call for. `dtype` is that of the values of `x`."""
    if dtype.kind in "iu":
        # A Python int that the dtype cannot reach does not bind.
        least, greatest = _INTEGER_RANGES[dtype.char]
        lo = None if type(lo) is int and lo <= least else lo
        hi = None if type(hi) is int and hi >= greatest else hi
    if lo is not None and hi is not None:
        return _clamp(x, lo, hi, out=out, **kwargs)
    if lo is None and hi is None:
        return np.positive(x, out=out, **kwargs)
    ufunc, bound = (_minimum, hi) if lo is None else (_maximum, lo)
    return ufunc(x, bound, out=out, **kwargs)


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
