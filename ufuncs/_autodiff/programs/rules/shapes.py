"""Views in other shapes, and arrays that are joined or split."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...._tracing import view_of
from ..following import follow
from ..operations import Tracer, as_array, refuse, value_of
from ..views import with_buffer
from . import Rules
from .axes import at_least, with_axis
from .values import cast


def _seen(x: Any, view: Any) -> Any:
    return view_of(x, view) if type(x) is Tracer else view


def _views(function: Callable[..., Any], first: str) -> Callable[..., Any]:
    """For a function that gives one or several views of its first argument."""

    def rule(*arguments: Any, **keywords: Any) -> Any:
        x = with_buffer(arguments[0] if arguments else keywords.pop(first))
        found = function(value_of(x), *arguments[1:], **keywords)
        if type(found) is np.ndarray:
            return _seen(x, found)
        return type(found)([_seen(x, view) for view in found])

    return rule


def _view_of_each(function: Callable[..., Any], *arrays: Any, **keywords: Any) -> Any:
    given = [with_buffer(x) for x in arrays]
    found = function(*map(value_of, given), **keywords)
    return tuple(map(_seen, given, found)) if type(found) is tuple else _seen(given[0], found)


def _broadcast_arrays(*args: Any, subok: bool = False) -> Any:
    arrays = [with_buffer(x) for x in args]
    shape = np.broadcast_shapes(*[x.shape for x in arrays])
    return tuple([x if x.shape == shape else np.broadcast_to(x, shape) for x in arrays])


def _meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: Any = "xy") -> Any:
    vectors = [as_array(x).reshape(-1) for x in xi]
    grids = np.meshgrid(*map(value_of, vectors), copy=False, sparse=sparse, indexing=indexing)
    views = list(map(_seen, vectors, grids))
    return tuple([x.copy() for x in views]) if copy else type(grids)(views)


def _unstack(x: Any, /, *, axis: int = 0) -> Any:
    if not x.ndim:
        raise ValueError("Input array must be at least 1-d.")
    return tuple(np.moveaxis(x, axis, 0))


def _hstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    parts = [at_least(x, 1) for x in tup]
    return np.concatenate(parts, int(parts[0].ndim > 1), dtype=dtype, casting=casting)


def _vstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Any:
    return np.concatenate([at_least(x, 2) for x in tup], dtype=dtype, casting=casting)


def _column_stack(tup: Any) -> Any:
    return np.concatenate([x if x.ndim > 1 else x.reshape(-1, 1) for x in map(as_array, tup)], 1)


def _depth_and_ndim(nest: Any) -> tuple[int, int]:
    if isinstance(nest, tuple):
        raise TypeError("only lists can arrange blocks, not tuples")
    if not isinstance(nest, list):
        return 0, np.ndim(nest)
    if not nest:
        raise ValueError("a list of blocks cannot be empty")
    depths, ndims = zip(*map(_depth_and_ndim, nest), strict=True)
    if len(set(depths)) > 1:
        raise ValueError("the lists of blocks are of different depths")
    return depths[0] + 1, max(ndims)


def _assembled(nest: Any, depth: int, ndim: int) -> Any:
    if not depth:
        return at_least(nest, ndim)
    return np.concatenate([_assembled(x, depth - 1, ndim) for x in nest], -depth)


def _block(arrays: Any) -> Any:
    depth, ndim = _depth_and_ndim(arrays)
    return _assembled(arrays, depth, max(depth, ndim)) if depth else np.copy(arrays)


def _apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any, **kwargs: Any) -> Any:
    arr, axis = with_axis(arr, axis)
    rows = np.moveaxis(arr, axis, -1)
    outer = rows.shape[:-1]
    if 0 in outer:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    # Each is copied at once, since the function may return the same array each time.
    found = [as_array(follow(func1d, (rows[k], *args), kwargs)).copy() for k in np.ndindex(outer)]
    stacked = cast(np.stack(found), found[0].dtype).reshape(outer + found[0].shape)
    own = range(len(outer), stacked.ndim)
    return np.moveaxis(stacked, own, range(axis, axis + len(own)))


def _resize(*_: Any, **__: Any) -> None:
    raise refuse("an array is resized in place", "use np.resize, reshape or np.concatenate")


def _real_if_close(a: Any, tol: float = 100) -> Any:
    a = with_buffer(a)
    return a if np.real_if_close(value_of(a), tol).dtype == a.dtype else a.real


RULES: Rules = {
    **{f: _views(f, "ary") for f in (np.split, np.array_split, np.hsplit, np.vsplit, np.dsplit)},
    **{f: _views(f, "m") for f in (np.fliplr, np.flipud, np.rot90)},
    np.rollaxis: _views(np.rollaxis, "a"),
    **{f: partial(_view_of_each, f) for f in (np.atleast_1d, np.atleast_2d, np.atleast_3d)},
    np.broadcast_arrays: _broadcast_arrays,
    np.meshgrid: _meshgrid,
    np.unstack: _unstack,
    np.hstack: _hstack,
    np.vstack: _vstack,
    np.dstack: lambda tup: np.concatenate([np.atleast_3d(as_array(x)) for x in tup], 2),
    np.block: _block,
    np.column_stack: _column_stack,
    np.append: lambda arr, values, axis=None: np.concatenate(
        (as_array(arr), as_array(values)), axis
    ),
    np.apply_along_axis: _apply_along_axis,
    np.ndarray.to_device: lambda a, device, /: _seen(a, value_of(a).to_device(device)),
    np.ndarray.resize: _resize,
    np.real_if_close: _real_if_close,
}
