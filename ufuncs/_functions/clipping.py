"""`clip`: NumPy's signature over the ufunc clamp."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._kernels import handler
from .._operators.dtypes import INTEGERS
from .._registry import UFUNCS
from .operands import has_loops, plain

_clamp, _maximum, _minimum = (UFUNCS[name] for name in ("clamp", "maximum", "minimum"))

NOT_GIVEN: Any = object()

_INTEGER_RANGES = {code: (np.iinfo(code).min, np.iinfo(code).max) for code in INTEGERS}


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
        or ("dtype" in kwargs and not has_loops(np.dtype(kwargs["dtype"])))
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
