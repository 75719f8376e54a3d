"""The steps of a formula that are no single operator. What each does depends on the dtypes.

Each is here twice: as it goes into a graph, and as NumPy does it, for the arrays with missing
values that replay.py takes.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _functions
from .._operators.dtypes import BOOL, FLOATS, INTEGERS
from .._registry import UFUNCS
from .formula import BY_SYMBOL
from .numbers import Weak
from .promotion import Strong, Typed, Value, code_of, is_array


class Function(NamedTuple):
    typed: Callable[..., Value]
    """Takes a `Typed`, the step's detail and its operands."""
    eager: Any
    """Takes the detail and the operands. None if NumPy has no such step."""


def _astype(xp: Typed, width: str, x: Value) -> Strong:
    return xp.like(_converted(xp, x, code_of(width)), [x])._replace(is_boxed=is_array(x))


def _converted(xp: Typed, x: Value, dtype: str) -> int:
    is_truncated = isinstance(x, Weak) and type(x.value) is float and dtype in INTEGERS
    return xp.node(xp.strong(x) if is_truncated else x, dtype)


def _full_like(xp: Typed, width: str | None, model: Value, fill: Value) -> Strong:
    dtype = xp.dtype(model) if width is None else code_of(width)
    return _as_array(xp.like(_converted(xp, fill, dtype), [model, fill]))


def _update(xp: Typed, spelling: str | None, target: Value, result: Value) -> Value:
    """An array keeps its dtype under `+=` or `out=`. A scalar just gives way to the result."""
    if spelling == BY_SYMBOL and not is_array(target):
        return result
    dtype = xp.dtype(target)
    _check_update(np.dtype(dtype), np.dtype(xp.dtype(result)))
    return _as_array(xp.like(xp.node(result, dtype), [target, result]))


def _check_update(dtype: np.dtype[Any], source: np.dtype[Any]) -> None:
    if not np.can_cast(source, dtype, "same_kind"):
        raise TypeError(
            f"cannot fuse an update in place of {dtype} values by {source}, which NumPy refuses "
            "too: write x = x + y"
        )


def _update_eagerly(_: str | None, target: Any, result: Any) -> Any:
    if not isinstance(target, np.ndarray):
        return result
    _check_update(target.dtype, result.dtype)
    return result.astype(target.dtype)


def _as_array(x: Strong) -> Strong:
    """Some of NumPy's functions give an array without axes, where a ufunc gives a scalar."""
    return x._replace(is_boxed=True)


def _bounds(given: tuple[bool, bool], bounds: Sequence[Any]) -> list[Any]:
    remaining = iter(bounds)
    return [next(remaining) if is_given else None for is_given in given]


def _clip(xp: Typed, given: tuple[bool, bool], x: Value, *operands: Value) -> Strong:
    x, bounds = xp.strong(x), _bounds(given, operands)
    for k, beyond in enumerate((-1, 1) if xp.dtype(x) in INTEGERS else ()):
        # A Python int that the dtype cannot reach does not bind.
        if isinstance(bounds[k], Weak) and xp.side_of(bounds[k], xp.dtype(x)) == beyond:
            bounds[k] = None
    dtype = xp.common_dtype([x, *filter(None, bounds)])
    # An absent bound is the widest one, so that x on the other still gets all of a gradient.
    widest: tuple[Any, Any] = (False, True) if dtype == BOOL else (-math.inf, math.inf)
    if dtype in INTEGERS:
        widest = (np.iinfo(dtype).min, np.iinfo(dtype).max)
    filled = [bound or Weak(limit) for bound, limit in zip(bounds, widest, strict=True)]
    return xp.in_loop("clamp", [x, *filled], dtype * 3)


def _round(xp: Typed, decimals: int, x: Value) -> Strong:
    if xp.dtype(x) == BOOL:
        raise TypeError("cannot fuse the rounding of bools: mask.astype(float) counts it as 0 or 1")
    return xp.call("round_decimals", xp.strong(x), Weak(max(-1000, min(decimals, 1000))))


def _select(xp: Typed, _: None, default: Value, *pairs: Value) -> Strong:
    conditions, choices = pairs[::2], pairs[1::2]
    if any(xp.dtype(x) != BOOL for x in conditions):
        raise TypeError("cannot fuse np.select on conditions that are not bools: write (x != 0)")
    dtype = xp.common_dtype([default, *choices])
    result = xp.like(xp.node(default, dtype), [default])
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = xp.in_loop("where", [condition, choice, result], BOOL + dtype * 2)
    return _as_array(result)


def _select_eagerly(_: None, default: Any, *pairs: Any) -> Any:
    for condition, choice in zip(pairs[-2::-2], pairs[::-2], strict=True):
        default = UFUNCS["where"](condition, choice, default)
    return default


def _nan_to_num(
    xp: Typed, given: tuple[bool, bool], x: Value, nan: Value, *others: Value
) -> Strong:
    result = x = xp.strong(x)
    if xp.is_complex(x):
        real, imag = (_nan_to_num(xp, given, xp.part(x, k), nan, *others) for k in (0, 1))
        return real._replace(node=xp.graph.from_parts(real.node, imag.node))
    dtype = xp.dtype(x)
    if dtype not in FLOATS:
        return x
    largest, (positive, negative) = float(np.finfo(dtype).max), _bounds(given, others)
    for test, value in (
        (xp.call("isnan", x), nan),
        (xp.call("equal", x, Weak(math.inf)), positive or Weak(largest)),
        (xp.call("equal", x, Weak(-math.inf)), negative or Weak(-largest)),
    ):
        result = xp.in_loop("where", [test, value, result], BOOL + dtype * 2)
    return result


def _real(xp: Typed, _: None, x: Value) -> Value:
    if xp.is_complex(x):
        return xp.part(x, 0)
    return xp.by_symbol("positive", x) if isinstance(x, Weak) else x  # True becomes 1


def _conj(xp: Typed, _: None, x: Value) -> Value:
    """The method, which unlike the ufunc leaves a real value as it is."""
    return xp.by_symbol("conjugate", x) if xp.is_complex(x) else _real(xp, None, x)


def _imag(xp: Typed, _: None, x: Value) -> Value:
    if xp.is_complex(x):
        return xp.part(x, 1)
    if kind := xp.python_type(x):
        return Weak(0.0 if kind is float else 0)
    return _full_like(xp, None, x, Weak(0))


def _angle(xp: Typed, in_degrees: bool, x: Value) -> Strong:
    x = xp.strong(x)
    parts = (xp.part(x, 1), xp.part(x, 0)) if xp.is_complex(x) else (Weak(0), x)
    angle = xp.call("arctan2", *parts)
    return xp.call("multiply", angle, Weak(180 / math.pi)) if in_degrees else angle


def _polyval(xp: Typed, _: None, x: Value, *coefficients: Value) -> Strong:
    x, listed = xp.strong(x), list(map(xp.strong, coefficients))
    dtype, total = xp.common_dtype(listed, False), _full_like(xp, None, x, Weak(0))
    for coefficient in listed:
        term = xp.like(xp.node(coefficient, dtype), [coefficient])
        total = xp.call("add", xp.call("multiply", total, x), term)
    return total


def _as_common_float(xp: Typed, _: None, x: Value, *others: Value) -> Strong:
    return xp.like(xp.node(x, xp.common_dtype(others, 0.0)), [x])


def _widened(xp: Typed, width: str, x: Value) -> Strong:
    return xp.like(xp.node(x, xp.common_dtype([xp.strong(x)], code_of(width))), [x])


def _astype_eagerly(width: str, x: Any) -> Any:
    return (x if hasattr(x, "astype") else np.asarray(x)).astype(code_of(width))


FUNCTIONS: dict[str, Function] = {
    # What a ufunc returns.
    "asarray": Function(
        lambda xp, _, x: xp.strong(x)._replace(is_boxed=False),
        lambda _, x: x if hasattr(x, "dtype") else np.asarray(x)[()],
    ),
    "same": Function(lambda xp, _, x: x, lambda _, x: x),
    "choice": Function(
        lambda xp, _, *operands: _as_array(xp.call("where", *operands)),
        lambda _, *operands: UFUNCS["where"](*operands),
    ),
    "astype": Function(_astype, _astype_eagerly),
    "full_like": Function(
        _full_like, lambda width, model, fill: np.full_like(model, fill, width and code_of(width))
    ),
    "update": Function(_update, _update_eagerly),
    # Another name for what was updated since: it follows an array, and keeps a scalar.
    "alias": Function(
        lambda xp, _, old, new: new if is_array(old) else old,
        lambda _, old, new: new if isinstance(old, np.ndarray) else old,
    ),
    "clip": Function(_clip, lambda given, x, *bounds: _functions.clip(x, *_bounds(given, bounds))),
    "round": Function(_round, lambda decimals, x: _functions.round(x, decimals)),
    "select": Function(_select, _select_eagerly),
    "nan_to_num": Function(
        _nan_to_num, lambda given, x, nan, *rest: np.nan_to_num(x, True, nan, *_bounds(given, rest))
    ),
    "real": Function(_real, lambda _, x: np.real(x)),
    "conj": Function(_conj, lambda _, x: x.conjugate() if hasattr(x, "conjugate") else np.conj(x)),
    "imag": Function(_imag, lambda _, x: np.imag(x)),
    "angle": Function(_angle, lambda in_degrees, x: np.angle(x, in_degrees)),
    "polyval": Function(_polyval, lambda _, x, *coefficients: np.polyval(coefficients, x)),
    # The casts of a format 1 pickle, which computed all in one float type.
    "as_common_float": Function(_as_common_float, None),
    "widened": Function(_widened, None),
}
