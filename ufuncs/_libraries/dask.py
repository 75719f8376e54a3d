"""Keeps Dask arrays lazy: each function builds a graph that runs the eager code on the chunks."""

import math
import operator
from collections.abc import Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _functions
from .._autodiff import totals as eager
from .._autodiff.cores import outer_shape, result_shape
from .._autodiff.forward import along
from .._autodiff.functions import take_gradient, trace_gradient
from .._autodiff.operands import check_upstream
from .._autodiff.primitives import Primitive
from .._autodiff.reverse import Gradients, pull_back_checked
from .._autodiff.sums import Shape, check_broadcasts, grown_axes, sum_to_shape
from .._functions.diagonal import diagonal_of, offset_within
from .._functions.gather import Lookup, Mode, as_indices
from .._functions.operands import as_number
from .._fusion.lookup import fusion_of
from .._operators.dtypes import ALL

_NUMBERS = (float, int, complex)


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Dask has no way for several results, and its way for a gufunc drops `dtype`."""
    if (fusion := fusion_of(ufunc)) and fusion.rebinding:
        return fusion.rebinding(*inputs, **keywords)
    if ufunc.nout == 1 and ufunc.signature is None:
        return None
    for keyword in keywords.keys() & {"out", "where"}:
        raise TypeError(f"{ufunc.__name__} takes no `{keyword}` with Dask arrays: use its result")
    placing = {name: keywords.pop(name) for name in keywords.keys() & {"axis", "axes", "keepdims"}}
    inputs = [x if type(x) in _NUMBERS else da.asanyarray(x) for x in inputs]
    rules = {name: keywords[name] for name in keywords.keys() & {"casting", "signature"}}
    if keywords.get("dtype") is not None:
        rules["signature"] = (None,) * ufunc.nin + (np.dtype(keywords["dtype"]),) * ufunc.nout
    given = [type(x) if type(x) in _NUMBERS else x.dtype for x in inputs]
    dtypes = ufunc.resolve_dtypes((*given, *(None,) * ufunc.nout), **rules)
    function = partial(ufunc, **keywords)
    if ufunc.signature is None:
        return _several_results(partial(function, **placing), inputs, dtypes[ufunc.nin :])
    # Dask would make a float64 array of a Python float.
    arrays = [
        np.asarray(x, dtype) if type(x) in _NUMBERS else x
        for x, dtype in zip(inputs, dtypes, strict=False)
    ]
    meta = np.empty(0, dtypes[-1])
    return da.apply_gufunc(
        function, ufunc.signature, *arrays, meta=meta, allow_rechunk=True, **placing
    )


def _several_results(function: Any, inputs: Sequence[Any], dtypes: Sequence[Any]) -> Any:
    """One task per chunk computes them all."""
    ndim = len(da.core.broadcast_shapes(*map(np.shape, inputs)))
    axes = tuple(range(ndim))
    pairs = [(x, axes[ndim - x.ndim :] if isinstance(x, da.Array) else None) for x in inputs]
    flat = [item for pair in pairs for item in pair]
    together = da.blockwise(function, axes, *flat, meta=_meta(ndim, object))
    return tuple(
        together.map_blocks(operator.getitem, k, meta=_meta(ndim, dtype))
        for k, dtype in enumerate(dtypes)
    )


def clip(a: Any, lo: Any, hi: Any) -> Any:
    a = da.asanyarray(a)
    lo, hi = (x if x is None or type(x) in _NUMBERS else da.asanyarray(x) for x in (lo, hi))
    bounds = [np.zeros(0, x.dtype) if _is_lazy(x) else x for x in (lo, hi)]
    dtype = _functions.clip(np.zeros(0, a.dtype), *bounds).dtype
    return da.core.elemwise(_functions.clip, a, lo, hi, dtype=dtype)


def round(a: Any, decimals: int) -> Any:
    return a.map_blocks(
        _functions.round, decimals, dtype=_functions.round(np.zeros(0, a.dtype), decimals).dtype
    )


def take(a: Any, indices: Any, axis: int | None, mode: Mode) -> Any:
    table, lookup, rows = _look_up(a, indices, axis, mode)
    axis = len(lookup.before)
    if _is_lazy(rows) and table.numblocks[axis] == 1:
        before, taken, after = _axis_names(lookup, rows)
        return da.blockwise(
            partial(_functions.take, axis=axis),
            (*before, *taken, *after),
            *(table, (*before, "row", *after), rows, taken),
            concatenate=True,
            meta=da.utils.meta_from_array(table, table.ndim - 1 + rows.ndim),
        )
    flat = table[(slice(None),) * axis + (rows.ravel(),)]
    return flat if rows.ndim == 1 else flat.reshape(lookup.result_shape(rows))


def _look_up(a: Any, indices: Any, axis: int | None, mode: Mode) -> tuple[Any, Lookup, Any]:
    """The table with an axis to index, and the indices as its rows.

    Dask itself would give some other row for a lazy index that is out of bounds.
    """
    table = da.asanyarray(a)
    lookup = Lookup.of(table.shape, axis)
    if math.isnan(lookup.n):
        _check_sizes_known(table)
    if axis is None or table.ndim == 0:
        table = table.ravel()
    if not _is_lazy(indices):
        return table, lookup, lookup.rows(as_indices(indices), mode)
    as_indices(np.zeros(0, indices.dtype))
    rows = indices.map_blocks(partial(lookup.rows, mode=mode), meta=_meta(indices.ndim, np.intp))
    return table, lookup, rows


def _axis_names(lookup: Lookup, rows: Any) -> list[tuple[str, ...]]:
    """For `blockwise`: the table's axes before the indexed one, the indices', and those after."""
    counts = {"before": len(lookup.before), "taken": rows.ndim, "after": len(lookup.after)}
    return [_names(name, count) for name, count in counts.items()]


def _names(name: str, count: int) -> tuple[str, ...]:
    return tuple(f"{name}{k}" for k in range(count))


def take_vjp(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    a = _checked(a)
    table, lookup, rows = _look_up(a, indices, axis, mode)
    _check_sizes_known(rows)
    g = _upstream(g, table.dtype, lookup.result_shape(rows))
    if 0 not in wanted or table.dtype.kind != "f":
        return None
    before, taken, after = _axis_names(lookup, rows)
    axis = len(before)
    own_rows = da.arange(lookup.n, chunks=(table.chunks[axis],))
    # The table's chunks bound those of the sums, even where g has none of its own.
    chunks = (*table.chunks[:axis], *g.chunks[axis : axis + rows.ndim], *table.chunks[axis + 1 :])
    parts = da.blockwise(
        partial(_scatter, axis=axis),
        (*before, *taken, "row", *after),
        *(g.rechunk(chunks), (*before, *taken, *after), da.asanyarray(rows), taken),
        *(own_rows, ("row",)),
        adjust_chunks=dict.fromkeys(taken, 1),
        meta=_meta(g.ndim + 1, np.float64),
    )
    total = parts.sum(tuple(range(axis, axis + rows.ndim))).reshape(np.shape(a))
    return _masked_like(a, _like(a, total, table.dtype))


def _scatter(g: Any, rows: Any, own_rows: Any, axis: int) -> Any:
    """What one chunk of indices adds to one chunk of the table, in float64."""
    g, rows = np.ma.filled(g, 0), np.asarray(rows) - (own_rows[0] if own_rows.size else 0)
    before, after = g.shape[:axis], g.shape[axis + rows.ndim :]
    inside = (rows >= 0) & (rows < own_rows.size)
    table = np.broadcast_to(0.0, (*before, own_rows.size, *after))
    chosen = g[(slice(None),) * axis + (inside,)]
    total = take_gradient(chosen, [0], table, rows[inside], axis, "raise")
    return np.expand_dims(total, tuple(range(axis, axis + rows.ndim)))


def trace(a: Any, offset: int, axis1: int, axis2: int, dtype: Any) -> Any:
    diagonal_of(_stand_in(a), offset, axis1, axis2)  # for its errors
    diagonal = da.diagonal(a, offset_within(offset, a), axis1, axis2)
    summed = a.dtype if dtype is None else np.dtype(dtype)
    if summed.char not in "efF":
        return diagonal.sum(-1, dtype)
    return diagonal.astype(summed).sum(-1, np.promote_types(summed, "d")).astype(summed)


def trace_vjp(
    g: Any, wanted: Sequence[int], a: Any, offset: int, axis1: int, axis2: int, dtype: Any
) -> Any:
    a = da.asanyarray(_checked(a))
    g = _upstream(g, a.dtype, diagonal_of(_stand_in(a), offset, axis1, axis2).shape[:-1])
    if 0 not in wanted or a.dtype.kind != "f":
        return None
    axes = normalize_axis_tuple((axis1, axis2), a.ndim)
    rows, columns = (da.arange(a.shape[k], chunks=(a.chunks[k],)) for k in axes)
    g = g.rechunk(tuple(chunks for k, chunks in enumerate(a.chunks) if k not in axes))
    others = _names("other", g.ndim)
    spread = da.blockwise(
        partial(_spread, offset=offset_within(offset, a)),
        (*others, "row", "column"),
        *(g, others, rows, ("row",), columns, ("column",)),
        meta=_meta(a.ndim, g.dtype),
    )
    return _masked_like(a, _like(a, da.moveaxis(spread, (-2, -1), axes), a.dtype))


def _spread(g: Any, rows: Any, columns: Any, offset: int) -> Any:
    """The gradient in the chunk of the matrices that has these rows and columns."""
    matrices = np.broadcast_to(np.zeros((), g.dtype), (*g.shape, rows.size, columns.size))
    shift = int(rows[0] - columns[0]) if rows.size and columns.size else 0
    return trace_gradient(g, [0], matrices, offset + shift, -2, -1, None)


def pull_back(
    primitive: Primitive,
    g: Any,
    wanted: Sequence[int],
    operands: Sequence[Any],
    keywords: dict[str, Any],
) -> Gradients:
    g, *checked = (_checked(x, primitive.dtypes) for x in (g, *operands))
    return pull_back_checked(primitive, g, wanted, checked, keywords)


def push_forward(primitive: Primitive, tangents: dict[int, Any], operands: Sequence[Any]) -> Any:
    """One task per chunk, which may be a masked array."""
    task, inputs = (
        partial(_tangent_of_chunks, primitive, tuple(tangents)),
        (*tangents.values(), *operands),
    )
    dtype = np.promote_types(primitive.result_dtype(operands), np.float32)
    return da.core.elemwise(task, *inputs, dtype=dtype)


def _tangent_of_chunks(primitive: Primitive, positions: Sequence[int], *chunks: Any) -> Any:
    operands = chunks[len(positions) :]
    found = along(primitive, dict(zip(positions, chunks, strict=False)), operands)
    return found.astype(np.promote_types(primitive.result_dtype(operands), np.float32), copy=False)


def totals(request: eager.Request) -> dict[int, Any]:
    """One task per chunk of the result gives its share of every gradient."""
    cores, outer = request.primitive.cores, _names("outer", len(request.outer))
    arguments: list[Any] = []
    for k, (x, core) in enumerate(zip(request.inputs, (cores[-1], *cores[:-1]), strict=True)):
        # An axis that the result lacks is joined into one chunk.
        axes = (*outer, *(f"{name}{k}" for name in core))[::-1][: np.ndim(x)][::-1]
        arguments += (da.asanyarray(x), axes) if axes or _is_lazy(x) else (x, None)
    wide = {
        k: np.promote_types(x, float) if k in request.summed else x
        for k, x in request.wanted.items()
    }
    task = partial(_totals_of_chunks, request._replace(inputs=(), wanted=wide))
    shares = da.blockwise(task, outer, *arguments, concatenate=True, meta=_meta(len(outer), object))
    return {k: _joined(shares, request, k, wide[k]) for k in wide}


def _totals_of_chunks(request: eager.Request, *chunks: Any) -> dict[int, Any]:
    """Each with all the outer axes of the result."""
    inputs = [np.asanyarray(x) if isinstance(x, np.generic) else x for x in chunks]
    request = request._replace(inputs=inputs, shape=result_shape(request.primitive, inputs[1:]))
    ndim, cores = len(request.outer), request.primitive.cores
    found = eager.totals(request)
    return {
        k: np.array(x, copy=None, subok=True, ndmin=ndim + len(cores[k])) for k, x in found.items()
    }


def _joined(shares: Any, request: eager.Request, k: int, dtype: np.dtype[Any]) -> Any:
    operand, core = request.inputs[1 + k], request.primitive.cores[k]
    own, outer = outer_shape(np.shape(operand), core), _names("outer", shares.ndim)
    grown, meta = grown_axes(shares.shape, own), _meta(len(outer) + len(core), dtype)
    parts = da.blockwise(
        operator.getitem,
        (*outer, *core),
        *(shares, outer, k, None),
        new_axes=dict(zip(core, np.shape(operand)[len(own) :], strict=True)),
        adjust_chunks={outer[axis]: 1 for axis in grown},
        meta=np.ma.array(meta) if not grown and any(map(_is_masked, request.inputs)) else meta,
    )
    return _like(operand, _added_up(parts, grown, np.ndim(operand)), request.wanted[k])


def _added_up(parts: Any, axes: Shape, ndim: int) -> Any:
    return parts.sum(axes, keepdims=True)[(0,) * (parts.ndim - ndim)] if axes else parts


def unbroadcast(g: Any, shape: Shape) -> Any:
    check_broadcasts(shape, _stand_in(g).shape)
    axes = grown_axes(g.shape, shape)
    if not axes:
        return g
    dtype = np.promote_types(np.zeros(0, g.dtype).sum().dtype, "d" if g.dtype.kind == "f" else "?")
    chunks = [(1,) * len(own) if k in axes else own for k, own in enumerate(g.chunks)]
    parts = g.map_blocks(_sum_chunk, axes, dtype, chunks=tuple(chunks), meta=_meta(g.ndim, dtype))
    total = _added_up(parts, axes, len(shape))
    return total.astype(g.dtype) if g.dtype.kind == "f" else total


def _sum_chunk(chunk: Any, axes: Shape, dtype: np.dtype[Any]) -> Any:
    shape = tuple(1 if k in axes else n for k, n in enumerate(chunk.shape))
    return sum_to_shape(chunk, shape).astype(dtype)


def _is_lazy(x: object) -> bool:
    return isinstance(x, da.Array)


def _is_masked(x: object) -> bool:
    return isinstance(da.utils.meta_from_array(x) if _is_lazy(x) else x, np.ma.MaskedArray)


def _meta(ndim: int, dtype: Any) -> Any:
    return np.zeros((0,) * ndim, dtype)


def _check_sizes_known(x: Any) -> None:
    if any(map(math.isnan, x.shape)):
        raise ValueError("a Dask array's size is not known yet: call its compute_chunk_sizes()")


def _stand_in(x: Any) -> Any:
    """For a lazy array, an eager one of its shape and dtype that takes no memory."""
    if not _is_lazy(x):
        return x
    _check_sizes_known(x)
    return np.broadcast_to(np.zeros((), x.dtype), x.shape)


def _checked(x: Any, dtypes: str = ALL) -> Any:
    """`as_number`, which leaves a lazy array lazy."""
    checked = as_number(_stand_in(x), dtypes)
    return x if _is_lazy(x) else checked


def _upstream(g: Any, dtype: np.dtype[Any], shape: Shape) -> Any:
    """`upstream_for`, with a lazy result."""
    g = _checked(g)
    check_upstream(g, shape)
    dtype = np.result_type(_stand_in(g), dtype, 0.0)
    return da.broadcast_to(da.asanyarray(g).astype(dtype), shape)


def _like(operand: Any, gradient: Any, dtype: np.dtype[Any]) -> Any:
    gradient = gradient.astype(dtype.newbyteorder("="))
    return gradient.rechunk(operand.chunks) if _is_lazy(operand) else gradient


def _masked_like(operand: Any, gradient: Any) -> Any:
    if not _is_masked(operand):
        return gradient
    return da.ma.masked_array(gradient, da.ma.getmaskarray(operand))
