"""Copies, casts, `take`, and indexing by an array."""

from typing import Any

import numpy as np

from ..._functions import take as _take
from ..._kernels import read_masked, transfer, write_masked
from .guards import DECLINED, REAL, is_array, is_scalar, raising, typed

_LEAST_COPIED = 256_000  # bytes, below which a second thread gains nothing on a plain copy
_FEWEST_TAKEN = 4096
# By an array's kind, the scalars that its type converts as an assignment does.
_CONVERTED: dict[str, tuple[type, ...]] = {
    "f": (int, float, np.bool, np.integer, np.floating),
    "c": (object,),
}


def _filled(target: Any, source: Any) -> Any:
    return target if transfer(source, target) else DECLINED


def copy(a: Any, /, order: Any = "C") -> Any:
    if not is_array(a) or order is None or (a.nbytes < _LEAST_COPIED and a.flags.c_contiguous):
        return DECLINED
    return _filled(np.empty_like(a, order=order), a)


def copy_in_own_order(a: Any, order: Any = "K", subok: bool = False) -> Any:
    return copy(a, order)


def astype(a: Any, /, dtype: Any, order: Any = "K", *, copy: Any = True) -> Any:
    if not is_array(a, REAL) or type(copy) is not bool or order not in ("K", "C", "F"):
        return DECLINED
    dtype = np.dtype(dtype)
    if dtype.kind not in "biuf" or (dtype == a.dtype and not copy):
        return DECLINED
    if a.dtype.kind != "f":
        return _filled(np.empty_like(a, dtype, order), a)
    # Out of range, the integer depends on how NumPy was compiled.
    with raising() if dtype.kind == "f" else np.errstate(invalid="raise"):
        return _filled(np.empty_like(a, dtype, order), a)


def _are_indices(x: Any) -> bool:
    return is_array(x) and x.dtype.kind in "iu" and x.dtype != np.uint64 and x.ndim > 0


def take(a: Any, /, indices: Any, axis: Any = None, out: None = None, mode: Any = "raise") -> Any:
    if not (is_array(a) and a.flags.c_contiguous and a.ndim and a.size and _are_indices(indices)):
        return DECLINED
    if out is not None or not (axis is None or type(axis) is int):
        return DECLINED
    if indices.size * a.size < _FEWEST_TAKEN * (a.size if axis is None else a.shape[axis]):
        return DECLINED
    result = _take(a, indices, axis, None, mode)
    return result if result.flags.c_contiguous and result.flags.owndata else DECLINED


def read(a: Any, index: Any) -> Any:
    """`a[index]`."""
    if index.dtype != bool:
        return take(a, index, 0) if index.flags.c_contiguous else DECLINED
    if not is_array(a):
        return DECLINED
    if index.shape == a.shape:
        values = read_masked(a, index)
        return DECLINED if values is None else values
    if index.ndim == 1 and index.shape == a.shape[:1] and a.flags.c_contiguous:
        return _take(a, np.flatnonzero(index), 0)
    return DECLINED


def write(a: Any, index: Any, values: Any) -> Any:
    """`a[index] = values`."""
    if index.dtype != bool or not is_array(a) or np.may_share_memory(a, index):
        return DECLINED
    if is_scalar(values):
        if not isinstance(values, (a.dtype.type, *_CONVERTED.get(a.dtype.kind, (int,)))):
            return DECLINED
        values = np.array(typed(values, a.dtype))
    elif not is_array(values) or np.may_share_memory(a, values):
        return DECLINED
    return None if write_masked(a, index, values) else DECLINED
