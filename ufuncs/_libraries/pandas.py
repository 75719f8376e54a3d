"""Keeps pandas' labels and missing values where pandas would hand over bare arrays."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

import ufuncs as uf

from .._functions import hold_between
from .._operators.record import NUMBERS
from .._take import Mode
from .._vjp import Gradients

_LABELLED = (pd.Series, pd.DataFrame)
_CONTAINERS = (*_LABELLED, pd.Index, pd.api.extensions.ExtensionArray)

# pandas does these with its own operators, which know about missing values.
_OPERATORS = {
    *("add", "subtract", "multiply", "divide", "floor_divide", "remainder", "power"),
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"),
    *("bitwise_and", "bitwise_or", "bitwise_xor"),
}


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """pandas keeps a DataFrame's nullable columns only through a bare call with one operand."""
    if ufunc.signature is not None:
        _refuse_nullable(ufunc, inputs)
        return None
    if (ufunc.nargs == 2 and not keywords) or ufunc.__name__ in _OPERATORS:
        return None
    if not any(isinstance(x, pd.DataFrame) and _is_nullable(x) for x in inputs):
        return None
    for keyword in keywords.keys() & {"out", "where"}:
        raise TypeError(f"{ufunc.__name__} takes no `{keyword}` with nullable columns")
    return _by_column(partial(ufunc, **keywords), inputs)


def _refuse_nullable(gufunc: np.ufunc, inputs: Sequence[Any]) -> None:
    """pandas would hand a gufunc the values that lie hidden under the missing ones."""
    if any(map(_is_nullable, inputs)):
        raise TypeError(
            f"{gufunc.__name__} would misread a nullable or sparse dtype: "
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
        return uf.round_decimals(a, decimals)
    if isinstance(a, pd.DataFrame):
        return _by_column(lambda x: round(x, decimals) if x.dtype.kind in "iufc" else x, (a,))
    return np.round(a, decimals)


def _number_dtype(x: Any) -> np.dtype[Any] | None:
    """NumPy's dtype for the values, if they all have the same one and there are loops for it."""
    dtypes = set(_dtypes(x))
    if len(dtypes) != 1 or (dtype := dtypes.pop()).kind not in "iuf":
        return None
    return np.dtype(dtype.type) if np.dtype(dtype.type).char in NUMBERS else None


def _dtypes(x: Any) -> list[Any]:
    if not isinstance(x, _CONTAINERS):
        return []
    return list(x.dtypes) if isinstance(x, pd.DataFrame) else [x.dtype]


def elementwise_vjp(op: Any, g: Any, wanted: Sequence[int], operands: Sequence[Any]) -> Gradients:
    return _vjp_by_label(op, g, wanted, operands)


def gufunc_vjp(
    op: Any, g: Any, wanted: Sequence[int], operands: Sequence[Any], keywords: dict[str, Any]
) -> Gradients:
    if any(isinstance(x, pd.DataFrame) for x in (g, *operands)):
        raise TypeError(f"{op.__name__} would misread a DataFrame: use to_numpy()")
    _refuse_nullable(op, (g, *operands))
    return _vjp_by_label(op, g, wanted, operands, **keywords)


def take_vjp(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    if isinstance(g, _LABELLED):
        _, g = _aligned(uf.take(a, indices, axis, mode=mode), g)
    indices = np.asarray(indices) if isinstance(indices, _CONTAINERS) else indices
    return _vjp(uf.take, g, wanted, (a, indices, axis, None, mode))[0]


def trace_vjp(g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    return _vjp(uf.trace, g, wanted, (a, *options, None))[0]


def unbroadcast(g: Any, shape: tuple[int, ...]) -> Any:
    return uf.gradients.unbroadcast(_values(g), shape)


def _vjp(
    op: Any, g: Any, wanted: Sequence[int], operands: Sequence[Any], **keywords: Any
) -> Gradients:
    found = uf.gradients.vjp(op, *map(_values, (g, *operands)), wrt=wanted, **keywords)
    return tuple(map(_like, operands, found))


def _vjp_by_label(
    op: Any, g: Any, wanted: Sequence[int], operands: Sequence[Any], **keywords: Any
) -> Gradients:
    *aligned, g = _aligned(*operands, g)
    found = _vjp(op, g, wanted, aligned, **keywords)
    return tuple(
        gradient if gradient is None or x is reordered else gradient.reindex_like(x)
        for x, reordered, gradient in zip(operands, aligned, found, strict=True)
    )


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


def _values(x: Any) -> Any:
    """As a NumPy array; a masked one for a nullable dtype."""
    if not _is_nullable(x):
        return np.asarray(x) if isinstance(x, _CONTAINERS) else x
    if isinstance(x, pd.DataFrame):
        return np.ma.column_stack([_values(column) for _, column in x.items()])
    # A NaN passes through a gradient with no warning.
    hidden = {"f": np.nan, "b": True}.get(x.dtype.kind, 1)
    values = x.to_numpy(x.dtype.type, na_value=hidden)
    return np.ma.array(values, mask=np.asarray(x.isna()))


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
    values = np.ma.getdata(gradient).astype(dtype.type if dtype.kind == "f" else gradient.dtype)
    if isinstance(dtype, np.dtype) and not np.ma.is_masked(gradient):
        return values
    wide = values.astype(np.promote_types(values.dtype, np.float32), copy=False)
    return pd.arrays.FloatingArray(wide, np.ma.getmaskarray(gradient) | np.isnan(wide))
