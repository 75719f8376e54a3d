"""Keeps xarray's dimensions and coordinates. The data within may be any array, a lazy one too."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _functions
from .._autodiff import reverse, sums, vjp
from .._autodiff.forward import along, checked_by_position
from .._autodiff.primitives import Primitive
from .._functions.gather import Lookup, Mode, as_indices

Dims = tuple[Hashable, ...]

_ARRAYS = (xr.DataArray, xr.Variable)


def clip(a: Any, lo: Any, hi: Any) -> Any:
    return _apply(_functions.clip, a, lo, hi)


def round(a: Any, decimals: int) -> Any:
    return _apply(_functions.round, a, decimals)


def _apply(function: Callable[..., Any], *inputs: Any, **options: Any) -> Any:
    join = xr.get_options()["arithmetic_join"]
    return xr.apply_ufunc(function, *inputs, join=join, dask="allowed", keep_attrs=True, **options)


def take(a: Any, indices: Any, axis: int | None, mode: Mode) -> Any:
    """NumPy's function would put the elements in a new order under the old labels."""
    table, indices = _data(a), _data(indices)
    has_one_axis = isinstance(a, _ARRAYS) and (a.ndim == 1 or (a.ndim > 1 and axis is not None))
    if not has_one_axis or np.ndim(indices) > 1 or hasattr(indices, "dask"):
        return _functions.take(table, indices, axis, mode=mode)
    lookup = Lookup.of(a.shape, axis)
    return a.isel({a.dims[len(lookup.before)]: lookup.rows(as_indices(indices), mode)})


def trace(a: Any, offset: int, axis1: int, axis2: int, dtype: Any) -> Any:
    dims = [a.dims[k] for k in normalize_axis_tuple((axis1, axis2), _data(a).ndim)]
    return _apply(lambda x: _functions.trace(x, offset, -2, -1, dtype), a, input_core_dims=[dims])


def pull_back(
    primitive: Primitive, g: Any, wanted: Sequence[int], operands: Sequence[Any], _: object
) -> reverse.Gradients:
    if primitive.signature:
        raise TypeError(
            f"{primitive.name} finds its axes by position and xarray by name: pass `.data`, "
            "or use xarray.apply_ufunc"
        )
    aligned = _aligned(operands)
    labelled = [x for x in aligned if isinstance(x, _ARRAYS)] or [g]
    dims = tuple(dict.fromkeys(dim for x in labelled for dim in getattr(x, "dims", ())))
    g, *inputs = (_arranged(x, dims) for x in (_in_order_of(g, labelled), *aligned))
    found = reverse.pull_back(primitive, g, wanted, *inputs)

    def restored(x: Any, used: Any, gradient: Any) -> Any:
        if gradient is None or not isinstance(x, _ARRAYS):
            return gradient
        own = [dim for dim in dims if dim in x.dims]
        gradient = gradient[(*(slice(None) if dim in own else 0 for dim in dims), ...)]
        gradient = gradient.transpose([own.index(dim) for dim in x.dims])
        if isinstance(x, xr.DataArray):
            # What the join left out has no part in the result.
            gradient = _like(used, gradient).reindex_like(x, fill_value=0, copy=False).data
        return _like(x, gradient)

    return tuple(map(restored, operands, aligned, found))


def fitted(tangent: Any, operand: Any) -> Any:
    """With its operand's labels, so that it is aligned with the others as that is."""
    data = _data(operand)
    if not isinstance(operand, _ARRAYS):
        return checked_by_position(_data(tangent), data)
    tangent = _arranged(_in_order_of(tangent, [operand]), operand.dims)
    return _like(operand, np.broadcast_to(checked_by_position(tangent, data), data.shape))


def push_forward(primitive: Primitive, tangents: dict[int, Any], operands: Sequence[Any]) -> Any:
    """The operands go first, since they decide the order of the result's dimensions."""

    def on_data(*data: Any) -> Any:
        moving = dict(zip(tangents, data[len(operands) :], strict=True))
        return along(primitive, moving, data[: len(operands)])

    return _apply(on_data, *operands, *tangents.values())


def take_vjp(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    return _function_vjp(_functions.take, g, wanted, a, _data(indices), axis, None, mode)


def trace_vjp(g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    return _function_vjp(_functions.trace, g, wanted, a, *options, None)


def _function_vjp(op: Any, g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    if isinstance(g, _ARRAYS) and isinstance(result := op(a, *options), _ARRAYS):
        g = _arranged(_in_order_of(g, [result]), result.dims)
    return _like(a, vjp(op, _data(g), _data(a), *options, wrt=[k for k in wanted if k == 0])[0])


def unbroadcast(g: Any, shape: tuple[int, ...]) -> Any:
    return sums.unbroadcast(_data(g), shape)


def _data(x: Any) -> Any:
    if isinstance(x, _ARRAYS):
        return x.data
    if hasattr(x, "reindex_like"):
        raise TypeError(f"expected a DataArray or an unlabelled array, not a {type(x).__name__}")
    return x


def _aligned(operands: Sequence[Any]) -> list[Any]:
    """As the forward call sees them. The joins that fill in NaN have no gradient."""
    join = "inner" if xr.get_options()["arithmetic_join"] == "inner" else "exact"
    arrays = [x for x in operands if isinstance(x, xr.DataArray)]
    aligned = iter(xr.align(*arrays, join=join, copy=False))
    return [next(aligned) if isinstance(x, xr.DataArray) else x for x in operands]


def _in_order_of(g: Any, labelled: Sequence[Any]) -> Any:
    """`g` must have the result's labels, in any order."""
    if not isinstance(g, xr.DataArray):
        return g
    for x in labelled:
        if isinstance(x, xr.DataArray):
            kept, ordered = xr.align(x, g, join="inner", copy=False)
            if kept.shape != x.shape or ordered.shape != g.shape:
                raise ValueError("the labels of g differ from the result's: align them first")
            g = ordered.reindex_like(x, copy=False)
    return g


def _arranged(x: Any, dims: Dims) -> Any:
    """The data with an axis for each of the result's dimensions, in their order."""
    if not isinstance(x, _ARRAYS):
        return _data(x)
    if not set(x.dims) <= set(dims):
        raise ValueError(f"g has the dimensions {x.dims}, but the result has {dims}")
    data = x.transpose(*(dim for dim in dims if dim in x.dims)).data
    return data[(*(slice(None) if dim in x.dims else None for dim in dims), ...)]


def _like(x: Any, gradient: Any) -> Any:
    """With the operand's labels. Its attributes, such as units, are not the gradient's."""
    if gradient is None or not isinstance(x, _ARRAYS):
        return gradient
    if isinstance(x, xr.Variable):
        return xr.Variable(x.dims, gradient)
    return xr.DataArray(gradient, x.coords, x.dims).rename(x.name)
