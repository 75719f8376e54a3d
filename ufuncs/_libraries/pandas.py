"""Keeps pandas' labels and missing values where pandas would hand over bare arrays."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from .. import _functions
from .._autodiff import forward, reverse, sums
from .._autodiff.forward import checked_by_position, spread
from .._autodiff.functions import take_gradient, trace_gradient
from .._autodiff.primitives import Primitive
from .._functions.clipping import hold_between
from .._functions.gather import Lookup, Mode, as_indices
from .._fusion.lookup import fusion_of
from .._operators.dtypes import NUMBERS
from .._registry import UFUNCS
from .masked import SELECTIONS

_LABELLED = (pd.Series, pd.DataFrame)
_CONTAINERS = (*_LABELLED, pd.Index, pd.api.extensions.ExtensionArray)
_TIMES = (datetime, timedelta, pd.Period)

# pandas does these with its own operators, which know about missing values.
_OPERATORS = {
    *("add", "subtract", "multiply", "divide", "floor_divide", "remainder", "power"),
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"),
    *("bitwise_and", "bitwise_or", "bitwise_xor"),
}

# NumPy's answer for a missing value is the one that is wanted: it is a NaN.
_FLOAT_TESTS = {"isnan", "isinf", "isfinite"}


def needs_numpy(operands: Sequence[Any]) -> bool:
    """For times, pandas compares the ufunc with NumPy's by identity."""
    if len(operands) == 1 and isinstance(operands[0], pd.DataFrame):
        return False  # pandas calls again with each block, and a frame's `dtypes` are slow to get
    return any(
        isinstance(x, _TIMES) or any(dtype.kind not in "biufc" for dtype in _dtypes(x))
        for x in operands
    )


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """A Series or an Index is left to pandas, which aligns it and calls again with its array."""
    if ufunc.signature is not None:
        _refuse_nullable(ufunc.__name__, inputs)
        return None
    if ufunc.__name__ in _OPERATORS and keywords.keys() <= {"out", "where"}:
        return None
    if (fusion := fusion_of(ufunc)) and (
        found := _call_fused(ufunc, fusion, inputs, keywords)
    ) is not None:
        return found
    selects_na = ufunc in SELECTIONS and any(x is pd.NA for x in inputs)
    if any(isinstance(x, pd.DataFrame) for x in inputs):
        # pandas keeps nullable columns only through a bare call with one operand.
        is_bare = ufunc.nargs == 2 and not keywords
        if is_bare or not (selects_na or any(map(_is_nullable_frame, inputs))):
            return None
        for keyword in keywords.keys() & {"out", "where"}:
            raise TypeError(f"{ufunc.__name__} takes no `{keyword}` with nullable columns")
        return _by_column(partial(ufunc, **keywords), inputs)
    if selects_na:
        if not any(isinstance(x, _CONTAINERS) for x in inputs):
            return _unlabelled(ufunc(*map(_values, inputs), **keywords))
        absent = pd.array([None], "boolean")  # which broadcasts, and widens no dtype
        return ufunc(*(absent if x is pd.NA else x for x in inputs), **keywords)
    if "out" in keywords or any(isinstance(x, pd.Series | pd.Index) for x in inputs):
        return None
    return _call_on_arrays(ufunc, inputs, keywords)


def _call_on_arrays(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """pandas would make floats of Arrow's integers, and a selection missing wherever x or y is."""
    dtypes = [dtype for x in inputs for dtype in _dtypes(x)]
    if not any(map(_holds_na, dtypes)) or needs_numpy(inputs) or "where" in keywords:
        return None
    arrow = [dtype for dtype in dtypes if isinstance(dtype, pd.ArrowDtype)]
    if ufunc in SELECTIONS:
        return _array(ufunc(*map(_values, inputs), **keywords), bool(arrow))
    name = ufunc.__name__
    is_as_numpys = name in _FLOAT_TESTS or all(dtype.kind == "f" for dtype in arrow)
    if not arrow or (is_as_numpys and name in vars(np)):
        return None

    values = list(map(_values, inputs))
    missing = reduce(np.logical_or, map(np.ma.getmask, values))
    data = (x.data if np.ma.isMaskedArray(x) else x for x in values)
    results = ufunc(*data, out=(None,) * ufunc.nout, where=~missing, **keywords)

    def restored(result: Any) -> Any:
        mask = np.broadcast_to(missing, result.shape)
        result[mask] = 0
        return _array(np.ma.array(result, mask=mask), in_arrow=True)

    return tuple(map(restored, results)) if ufunc.nout > 1 else restored(results)


def _call_fused(ufunc: Any, fusion: Any, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Where pandas' operators differ from NumPy's, the formula goes through them. Else None."""
    if fusion.rebinding:
        return fusion.rebinding(*inputs, **keywords)
    dtypes = [dtype for x in inputs for dtype in _dtypes(x)]
    if keywords.keys() & {"out", "where"} or needs_numpy(inputs):
        return None
    # pandas makes float64 of a floored quotient by zero, and of such a remainder of integers.
    floors, wraps = ((name, True) in fusion.spellings for name in ("floor_divide", "remainder"))
    differs = floors or any(_holds_na(x) or (wraps and x.kind != "f") for x in dtypes)
    frames = [x for x in inputs if isinstance(x, pd.DataFrame)]
    if frames:
        is_mixed = any(len(set(frame.dtypes)) > 1 for frame in frames)
        return _by_column(partial(ufunc, **keywords), inputs) if differs or is_mixed else None
    series = [x for x in inputs if isinstance(x, pd.Series)]
    if not differs or any(isinstance(x, pd.Index) for x in inputs):
        return None
    model = reduce(lambda x, y: x.align(y)[0], series) if series else None
    aligned = [x.align(model, join="right")[0] if isinstance(x, pd.Series) else x for x in inputs]
    results = fusion.step_by_step(aligned, keywords.get("dtype"))
    if results is None:
        return None
    shape = np.broadcast_shapes(*map(np.shape, aligned))
    in_arrow = any(isinstance(dtype, pd.ArrowDtype) for dtype in dtypes)

    def whole(result: Any) -> Any:
        """A new array, of a result that may be an operand itself, or a constant."""
        if isinstance(result, _CONTAINERS) and result.shape == shape:
            return result.copy()
        values = _values(result) * np.ma.ones(shape, bool)
        array = _array(values, in_arrow) if any(map(_holds_na, dtypes)) else values.data
        return array if model is None else pd.Series(array, model.index)

    return tuple(map(whole, results)) if ufunc.nout > 1 else whole(results[0])


def _refuse_nullable(gufunc: str, inputs: Sequence[Any]) -> None:
    """pandas would hand a gufunc the values that lie hidden under the missing ones."""
    if any(map(_is_nullable, inputs)):
        raise TypeError(
            f"{gufunc} would misread a nullable or sparse dtype: "
            "use dropna() or fillna(value), then astype(float) or to_numpy()"
        )


def _by_column(function: Callable[..., Any], inputs: Sequence[Any]) -> Any:
    if any(isinstance(x, pd.Series) for x in inputs):
        raise TypeError(
            "a Series could pair with a DataFrame's rows or columns: broadcast it first"
        )
    frames = [x for x in inputs if isinstance(x, pd.DataFrame)]
    whole = reduce(lambda x, y: x.align(y)[0], frames)

    def columns(x: Any) -> list[Any]:
        if isinstance(x, pd.DataFrame):
            return [column for _, column in x.reindex_like(whole).items()]
        return list(np.broadcast_to(x, whole.shape).T) if np.ndim(x) else [x] * whole.shape[1]

    results = list(map(function, *map(columns, inputs)))
    if results and isinstance(results[0], tuple):
        return tuple(_frame(part, whole) for part in zip(*results, strict=True))
    return _frame(results, whole).__finalize__(frames[0])


def _frame(columns: Sequence[Any], like: Any) -> Any:
    return pd.DataFrame(dict(enumerate(columns)), like.index).set_axis(like.columns, axis=1)


def clip(a: Any, lo: Any, hi: Any) -> Any:
    """pandas' own swaps crossed bounds and ignores NaN ones, which the gradient would belie."""
    dtype = _number_dtype(a)
    if dtype is None:
        return _by_column(clip, (a, lo, hi)) if isinstance(a, pd.DataFrame) else np.clip(a, lo, hi)
    lo, hi = (np.asarray(x) if isinstance(x, list | tuple) else x for x in (lo, hi))
    return hold_between(a, dtype, lo, hi, None, {})


def round(a: Any, decimals: int) -> Any:
    if _number_dtype(a) is not None:
        return UFUNCS["round_decimals"](a, decimals)
    if isinstance(a, pd.DataFrame):
        return _by_column(lambda x: round(x, decimals) if x.dtype.kind in "iufc" else x, (a,))
    return np.round(a, decimals)


def take(a: Any, indices: Any, axis: int | None, mode: Mode) -> Any:
    """NumPy's function would make floats of the integers around a missing value."""
    indices = np.asarray(indices) if isinstance(indices, _CONTAINERS) else _values(indices)
    if not isinstance(a, _CONTAINERS):
        return _functions.take(_values(a), indices, axis, mode=mode)
    rows = Lookup.of(a.shape, axis).rows(as_indices(indices), mode)
    if rows.ndim == 1 and a.ndim == 1:
        return a.take(rows)
    if rows.ndim == 1 and axis is not None:
        return a.take(rows, axis % 2)
    return _unlabelled(_functions.take(_values(a), rows, axis))


def _number_dtype(x: Any) -> np.dtype[Any] | None:
    """NumPy's dtype for the values, if they all have the same one and there are loops for it."""
    dtypes = set(_dtypes(x))
    if len(dtypes) != 1 or (dtype := dtypes.pop()).kind not in "iuf":
        return None
    return _in_numpy(dtype) if _in_numpy(dtype).char in NUMBERS else None


def _in_numpy(dtype: Any) -> Any:
    """The `type` of an Arrow dtype is Python's int or float, whatever its width."""
    return np.dtype(getattr(dtype, "numpy_dtype", dtype.type))


def _dtypes(x: Any) -> list[Any]:
    if not isinstance(x, _CONTAINERS):
        return []
    return list(x.dtypes) if isinstance(x, pd.DataFrame) else [x.dtype]


def pull_back(
    primitive: Primitive,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    keywords: dict[str, Any],
) -> reverse.Gradients:
    if primitive.signature:
        if any(isinstance(x, pd.DataFrame) for x in (g, *operands)):
            raise TypeError(f"{primitive.name} would misread a DataFrame: use to_numpy()")
        _refuse_nullable(primitive.name, (g, *operands))
    *aligned, g = _aligned(*operands, g)
    found = reverse.pull_back(primitive, _values(g), wanted, *map(_values, aligned), **keywords)
    return tuple(
        gradient if gradient is None or x is reordered else gradient.reindex_like(x)
        for x, reordered, gradient in zip(
            operands, aligned, map(_like, aligned, found), strict=True
        )
    )


def take_vjp(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    if isinstance(g, _LABELLED):
        _, g = _aligned(_functions.take(a, indices, axis, mode=mode), g)
    indices = np.asarray(indices) if isinstance(indices, _CONTAINERS) else _values(indices)
    return _like(a, take_gradient(_values(g), wanted, _values(a), indices, axis, mode))


def trace_vjp(g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    return _like(a, trace_gradient(_values(g), wanted, _values(a), *options))


def unbroadcast(g: Any, shape: tuple[int, ...]) -> Any:
    return sums.unbroadcast(_values(g), shape)


def fitted(tangent: Any, operand: Any) -> Any:
    """With its operand's labels, so that it is aligned with the others as that is."""
    if any(dtype.kind not in "fc" for dtype in _dtypes(operand)):
        raise TypeError("a column is not a float, so its tangent must be None")
    if not isinstance(operand, _LABELLED):
        return checked_by_position(_values(tangent), operand)
    _, tangent = _aligned(operand, checked_by_position(tangent, operand))
    return spread(tangent if np.ndim(tangent) == operand.ndim else _values(tangent), operand)


def push_forward(primitive: Primitive, tangents: dict[int, Any], operands: Sequence[Any]) -> Any:
    """With the labels and the dtypes of the result."""
    aligned = _aligned(*operands, *tangents.values())
    values = list(map(_values, aligned))
    moving = dict(zip(tangents, values[len(operands) :], strict=True))
    each = [moving.get(k) for k in range(len(operands))]
    found = forward.push_forward(primitive, each, *values[: len(operands)])
    result = primitive.function(*aligned[: len(operands)])
    return _like(result if isinstance(result, _LABELLED) else max(aligned, key=np.ndim), found)


def _aligned(*inputs: Any) -> list[Any]:
    """With their labels in one order. pandas pairs a Series with a DataFrame's columns.

    Labels that only some have, or another order beside a bare array, have no one meaning.
    """
    first: Any = max((x for x in inputs if isinstance(x, _LABELLED)), key=np.ndim, default=None)

    def in_order(x: Any) -> Any:
        for axis, own in enumerate(x.axes):
            labels = first.axes[axis - x.ndim]
            if own.equals(labels):
                continue
            any_bare = any(np.ndim(y) and not isinstance(y, _LABELLED) for y in inputs)
            is_unique = own.is_unique and labels.is_unique
            if any_bare or not is_unique or len(own) != len(labels) or not own.isin(labels).all():
                raise ValueError("the labels of the inputs differ: align them first")
            x = x.reindex(labels, axis=axis)
        return x

    return [in_order(x) if isinstance(x, _LABELLED) else x for x in inputs]


def _is_nullable(x: Any) -> bool:
    return any(not isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in _dtypes(x))


def _is_nullable_frame(x: Any) -> bool:
    return isinstance(x, pd.DataFrame) and _is_nullable(x)


def _holds_na(dtype: Any) -> bool:
    return getattr(dtype, "na_value", None) is pd.NA


def _values(x: Any) -> Any:
    """As a NumPy array; a masked one for a nullable dtype."""
    if x is pd.NA:
        return np.ma.masked
    if not _is_nullable(x):
        return np.asarray(x) if isinstance(x, _CONTAINERS) else x
    if isinstance(x, pd.DataFrame):
        return np.ma.column_stack([_values(column) for _, column in x.items()])
    # A NaN passes through a gradient with no warning.
    hidden = {"f": np.nan, "b": True}.get(x.dtype.kind, 1)
    values = x.to_numpy(_in_numpy(x.dtype), na_value=hidden)
    return np.ma.array(values, mask=np.asarray(x.isna()))


def _array(masked: Any, in_arrow: bool) -> Any:
    """The reverse of `_values`. pandas decides whether a NaN is missing too."""
    if in_arrow:
        return pd.array(masked, f"{masked.dtype}[pyarrow]")
    values = np.ma.getdata(masked)
    array = pd.array(values.astype(np.float32) if values.dtype == np.float16 else values)
    array[np.ma.getmaskarray(masked)] = pd.NA
    return array


def _unlabelled(x: Any) -> Any:
    """A NumPy array or scalar, of objects if one of them is missing."""
    if np.ma.is_masked(x):
        return np.where(x.mask, pd.NA, x.data.astype(object))[()]
    return x.data[()] if np.ma.isMaskedArray(x) else x


def _like(x: Any, gradient: Any) -> Any:
    if gradient is None or not isinstance(x, _LABELLED):
        return gradient
    if isinstance(x, pd.Series):
        return pd.Series(_column(gradient, x.dtype), x.index, name=x.name, copy=False)
    if type(gradient) is np.ndarray and all(dtype == gradient.dtype for dtype in x.dtypes):
        return pd.DataFrame(gradient, x.index, x.columns, copy=False)
    return _frame(list(map(_column, gradient.T, x.dtypes)), x)


def _column(gradient: Any, dtype: Any) -> Any:
    """In the column's own float dtype, and nullable if that is or if an element is missing."""
    values = gradient.astype(_in_numpy(dtype)) if dtype.kind in "fc" else gradient
    if isinstance(dtype, np.dtype) and not np.ma.is_masked(values):
        return np.ma.getdata(values)
    return _array(values, isinstance(dtype, pd.ArrowDtype))
