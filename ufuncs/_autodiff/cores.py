"""Where the core dimensions of a call lie, and the shape of its result."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .primitives import Primitive
from .sums import Shape, shape_of

Axes = tuple[int, ...]


class Placement(NamedTuple):
    """The axes that a call's keywords give to the core dimensions."""

    operands: list[Axes]
    result: Axes
    keepdims: bool
    """Whether the result's are those of length one that stand for the operands'."""

    @classmethod
    def of(cls, primitive: Primitive, keywords: Mapping[str, Any]) -> "Placement":
        for keyword in keywords.keys() - {"axis", "axes", "keepdims"}:
            raise TypeError(f"the derivatives of {primitive.name} take no keyword {keyword!r}")
        *operands, result = _core_axes(primitive, keywords.get("axis"), keywords.get("axes"))
        if not keywords.get("keepdims"):
            return cls(operands, result, False)
        if result or len(set(map(len, operands))) > 1:
            raise TypeError(f"{primitive.name} does not take `keepdims`")
        return cls(operands, operands[0], True)

    def seen_shape(self, shape: Shape) -> Shape:
        """The result's shape for the caller, from that with its core dimensions last."""
        shape += (1,) * len(self.result) * self.keepdims
        split = len(shape) - len(self.result)
        seen = list(shape[:split])
        positions = normalize_axis_tuple(self.result, len(shape))
        for position, size in sorted(zip(positions, shape[split:], strict=True)):
            seen.insert(position, size)
        return tuple(seen)

    def result_to_end(self, result: Any) -> Any:
        moved = to_end(result, self.result)
        return moved[(..., *(0,) * len(self.result))] if self.keepdims else moved

    def result_from_end(self, result: Any) -> Any:
        kept = result[(..., *(None,) * len(self.result))] if self.keepdims else result
        return from_end(kept, self.result)


def _core_axes(primitive: Primitive, axis: int | None, axes: Sequence[Any] | None) -> list[Axes]:
    cores = primitive.cores
    if axis is not None:
        if axes is not None or len({name for core in cores for name in core}) != 1:
            raise TypeError(f"{primitive.name} cannot take this `axis`: give `axes` alone")
        return [(operator.index(axis),) * len(core) for core in cores]
    if axes is None:
        return [_last(len(core)) for core in cores]
    entries = [tuple(entry) if np.iterable(entry) else (entry,) for entry in axes]
    if len(entries) == len(cores) - 1 and not cores[-1]:
        entries.append(())
    if list(map(len, entries)) != list(map(len, cores)):
        raise ValueError(
            f"axes={axes!r} does not fit {primitive.name}'s signature {primitive.signature}"
        )
    return entries


def _last(count: int) -> Axes:
    return tuple(range(-count, 0))


def to_end(x: Any, axes: Axes) -> Any:
    return x if axes == _last(len(axes)) else np.moveaxis(x, axes, _last(len(axes)))


def from_end(x: Any, axes: Axes) -> Any:
    return x if axes == _last(len(axes)) else np.moveaxis(x, _last(len(axes)), axes)


def outer_shape(shape: Shape, core: Sequence[str]) -> Shape:
    return shape[: len(shape) - len(core)]


def result_shape(primitive: Primitive, operands: Sequence[Any]) -> Shape:
    """For operands whose core dimensions come last."""
    sizes: dict[str, int] = {}
    outer = []
    for name, core, x in zip(primitive.operands, primitive.cores, operands, strict=False):
        shape = shape_of(x)
        if len(shape) < len(core) or any(
            sizes.setdefault(d, n) != n for d, n in zip(core[::-1], shape[::-1], strict=False)
        ):
            raise ValueError(
                f"{name} of shape {shape} does not fit {primitive.name}'s signature "
                f"{primitive.signature}"
            )
        outer.append(outer_shape(shape, core))
    whole = outer[0] if len(outer) == 1 else np.broadcast_shapes(*outer)
    return (*whole, *[sizes[d] for d in primitive.cores[-1]])
