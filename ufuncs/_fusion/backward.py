"""`gradients.vjp` of a fused ufunc."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._kernels import handler
from .._unbroadcast import sum_to_shape
from .._vjp import Broadcast, Gradients

if TYPE_CHECKING:
    from .fusion import Fusion

# Gradients that have to be summed are computed this many elements at a time, so that they are
# still in the cache for it and never take the memory of the whole result.
SLAB = 1 << 16

Shape = tuple[int, ...]
Index = tuple[slice, ...]


def vector_jacobian_product(
    fusion: "Fusion", op: object, g: Any, wanted: Sequence[int], operands: Sequence[Any]
) -> Gradients:
    count = len(fusion.arguments)
    if len(operands) != count:
        raise TypeError(f"{fusion.name} takes {count} operands, not {len(operands)}")
    fusion.check_differentiable()
    if handle := handler("elementwise_vjp", g, *operands):
        return tuple(handle(op, g, wanted, operands))
    inputs, shape, dtypes = Broadcast.of(g, operands, [True] * count)
    positions = sorted({k for k in wanted if dtypes[k] is not None})
    found: list[Any] = [None] * count
    if positions:
        ufunc = fusion.gradient(sum(1 << k for k in positions))
        shapes = [inputs[1 + k].shape for k in positions]
        for k, total in zip(positions, _summed(ufunc, inputs, shape, shapes), strict=True):
            found[k] = total.astype(dtypes[k], copy=False)
    return tuple(found)


def _call(ufunc: np.ufunc, *inputs: Any) -> tuple[Any, ...]:
    results = ufunc(*inputs)
    return results if type(results) is tuple else (results,)


def _summed(ufunc: np.ufunc, inputs: Sequence[Any], whole: Shape, shapes: list[Shape]) -> list[Any]:
    """The ufunc's results, each summed to its shape."""
    if (
        math.prod(whole) <= 2 * SLAB
        or all(shape == whole for shape in shapes)
        or any(isinstance(x, np.ndarray) and type(x) is not np.ndarray for x in inputs)
    ):
        return [
            np.asanyarray(result) if shape == whole else sum_to_shape(result, shape)
            for result, shape in zip(_call(ufunc, *inputs), shapes, strict=True)
        ]
    dtype = np.result_type(*inputs, 0.0)
    totals = [np.empty(whole, dtype) if shape == whole else np.zeros(shape) for shape in shapes]
    for slab in _slabs(whole):
        results = _call(ufunc, *(_part(x, slab) for x in inputs))
        for total, result in zip(totals, results, strict=True):
            part = _part(total, slab)
            if total.shape == whole:
                part[...] = result
            else:
                part += sum_to_shape(result, part.shape)
    return totals


def _slabs(shape: Shape) -> Iterator[Index]:
    axis = next(k for k in range(len(shape)) if math.prod(shape[k + 1 :]) <= SLAB)
    step, inner = SLAB // math.prod(shape[axis + 1 :]), (slice(None),) * len(shape[axis + 1 :])
    for outer in np.ndindex(shape[:axis]):
        for start in range(0, shape[axis], step):
            yield (*(slice(i, i + 1) for i in outer), slice(start, start + step), *inner)


def _part(x: Any, slab: Index) -> Any:
    """What broadcasts from an operand to a slab of the result, as a view."""
    if not getattr(x, "shape", ()):
        return x
    own = zip(x.shape, slab[-x.ndim :], strict=True)
    return x[tuple(slice(None) if length == 1 else index for length, index in own)]
