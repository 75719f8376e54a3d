"""Cuts a computation into parts whose temporaries stay in the cache."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

SLAB = 1 << 17  # elements

Slab = tuple[slice, ...]


def slabs(shape: Sequence[int], limit: int, order: Sequence[int]) -> Iterator[Slab]:
    """Parts of at most `limit` elements, or of one. The first axes in `order` are cut first."""
    sizes, limit = [shape[axis] for axis in order], max(limit, 1)
    slab = [slice(None)] * len(shape)
    if math.prod(sizes) <= limit:
        yield tuple(slab)
        return
    cut = next(k for k in range(len(sizes)) if math.prod(sizes[k + 1 :]) <= limit)
    step = limit // math.prod(sizes[cut + 1 :])
    for index in np.ndindex(*sizes[:cut]):
        for axis, i in zip(order, index, strict=False):
            slab[axis] = slice(i, i + 1)
        for start in range(0, sizes[cut], step):
            slab[order[cut]] = slice(start, start + step)
            yield tuple(slab)


def part(x: Any, core: Sequence[str], slab: Slab) -> Any:
    """What broadcasts from an operand to a slab, as a view with whole core dimensions."""
    count = getattr(x, "ndim", 0) - len(core)
    if not count:
        return x
    own = zip(x.shape, slab[-count:], strict=False)
    return x[tuple([slice(None) if length == 1 else index for length, index in own])]


def largest_core(inputs: Sequence[Any], cores: Sequence[Sequence[str]]) -> int:
    """The most elements that an input has for one index of the outer axes, and at least one."""
    pairs = zip(inputs, cores, strict=False)
    return max([1, *(math.prod(x.shape[-len(core) :]) for x, core in pairs if core)])
