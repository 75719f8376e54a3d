"""`take` and `trace`, alone and with their gradients, against every way that a peer offers."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

import ufuncs as uf
from ufuncs import gradients

from ..elementwise import Shape
from ..inputs import SIZES, sample
from ..row import OURS, Function, Row, Side

DTYPES = ("float32", "float64")
POSITIVE = (1.0, 2.0)  # Sums of these do not cancel.


class Lookup(NamedTuple):
    layout: str
    shape: Shape
    indices: int
    axis: int = 0
    zipf: bool = False


LOOKUPS = [
    *(
        Lookup(f"rows of {width}, {'Zipf' if zipf else 'uniform'}", (n, width), m, zipf=zipf)
        for width, n, m in [
            (4, 20_011, 32_771),
            (16, 20_011, 32_771),
            (64, 20_011, 32_771),
            (128, 20_011, 32_771),
            (1024, 5_003, 4_099),
        ]
        for zipf in (False, True)
    ),
    Lookup("1-D from 1K", (1_009,), 16_001),
    Lookup("1-D from 100K", (100_003,), 1_000_003),
    Lookup("1-D from 1M", (1_000_003,), 1_000_003),
    Lookup("middle axis", (61, 1_009, 32), 503, axis=1),
    Lookup("last axis", (1_001, 999), 503, axis=1),
    Lookup("thin last axis", (100_003, 8), 3, axis=1),
    Lookup("tiny 1-D", (17,), 5),
    Lookup("tiny rows", (17, 4), 5),
]

# The shape, and the first of the two axes.
MATRICES: dict[str, tuple[Shape, int]] = {
    "100K of 4x4": ((100_003, 4, 4), 1),
    "100K of 4x4, leading axes": ((4, 4, 100_003), 0),
    "10K of 16x16": ((10_007, 16, 16), 1),
    "one of 2001x2001": ((2_001, 2_001), 0),
    "tiny": ((4, 4), 0),
}

Builder = Callable[..., Side]


def rows() -> Iterator[Row]:
    for dtype in DTYPES:
        for lookup in LOOKUPS:
            yield from _take_rows(lookup, dtype)
        for layout, (shape, axis) in MATRICES.items():
            yield from _trace_rows(layout, shape, axis, dtype)


def _size(elements: int) -> str:
    """The nearest of the usual sizes, so that rows are averaged in few groups."""
    return min(SIZES, key=lambda name: abs(math.log(SIZES[name] / elements)))


def _forward(function: Function, *constants: Any) -> Builder:
    return lambda library, *arrays: library.forward(function, *arrays, *constants)


def _indices(lookup: Lookup) -> Any:
    n = lookup.shape[lookup.axis]
    weights = 1 / np.arange(1, n + 1) if lookup.zipf else np.ones(n)
    return np.random.default_rng(0).choice(n, lookup.indices, p=weights / weights.sum())


def _scatter_add(g: Any, table: Any, indices: Any, axis: int) -> Any:
    total = np.zeros(table.shape, table.dtype)
    key: Any = (slice(None), indices) if axis else indices
    np.add.at(total, key, g)
    return total


def _add_at(g: Any, table: Any, indices: Any, axis: int) -> tuple[Any, Any]:
    return table.take(indices, axis), _scatter_add(g, table, indices, axis)


def _bincount(g: Any, table: Any, indices: Any, axis: int) -> tuple[Any, Any]:
    slots, width = indices, math.prod(table.shape[axis + 1 :])
    if axis:
        slots = np.arange(len(table))[:, None] * table.shape[axis] + slots
    if width > 1:
        slots = slots[..., None] * width + np.arange(width)
    total = np.bincount(slots.ravel(), g.ravel(), table.size).astype(table.dtype, copy=False)
    return table.take(indices, axis), total.reshape(table.shape)


def _take_rows(lookup: Lookup, dtype: str) -> Iterator[Row]:
    shape, axis = lookup.shape, lookup.axis
    taken = (*shape[:axis], lookup.indices, *shape[axis + 1 :])

    def inputs() -> tuple[Any, ...]:
        return sample(shape, dtype), _indices(lookup)

    def ours(g: Any, table: Any, indices: Any) -> tuple[Any, ...]:
        return uf.take(table, indices, axis), gradients.vjp(uf.take, g, table, indices, axis)[0]

    def index_select(library: ModuleType) -> Function:
        select = library.torch.index_select
        return lambda table, indices: select(table, axis, indices)

    def jax_take(library: ModuleType) -> Function:
        key = (slice(None),) * axis
        return lambda table, indices: table.at[*key, indices].get(mode="promise_in_bounds")

    def embedding(library: ModuleType) -> Function:
        lookup = library.torch.nn.functional.embedding
        return lambda table, indices: lookup(indices, table)

    reads_the_table = lookup.indices >= shape[axis] and not lookup.zipf
    spellings = {"torch": index_select, "jax": jax_take}
    if len(shape) == 1:
        spellings["torch:take"] = lambda library: library.torch.take
    elif axis == 0:
        spellings["torch:embedding"] = embedding
    row = partial(Row, dtype=dtype, size=_size(math.prod(taken)), layout=lookup.layout)
    yield row(
        "take",
        inputs=inputs,
        sides={
            OURS: _forward(uf.take, axis),
            "numpy": _forward(np.take, axis),
            "numpy:method": _forward(np.ndarray.take, axis),
            **{name: partial(_spelt_forward, spell) for name, spell in spellings.items()},
        },
        reference=partial(np.take, axis=axis),
        streams=reads_the_table,
    )
    yield row(
        "take+grad",
        inputs=lambda: (sample(taken, dtype, POSITIVE, 1), *inputs()),
        sides={
            OURS: _forward(ours),
            "numpy:add.at": _forward(_add_at, axis),
            "numpy:bincount": _forward(_bincount, axis),
            **{name: partial(_spelt_backward, spell) for name, spell in spellings.items()},
        },
        reference=partial(_bincount, axis=axis),
        streams=reads_the_table,
    )
    if axis == 0 and math.prod(shape[1:]) > 1 and lookup.indices > 1000:
        yield row(
            "embedding grad",
            inputs=lambda: (sample(taken, dtype, POSITIVE, 1), *inputs()),
            sides={
                OURS: _forward(partial(gradients.vjp, uf.take), axis),
                "numpy:add.at": _forward(_scatter_add, axis),
                "torch": partial(_spelt_forward, _index_add),
                "torch:embedding": partial(_spelt_forward, _embedding_backward),
                "jax": partial(_spelt_forward, _jax_scatter_add),
            },
            reference=lambda g, table, indices: _bincount(g, table, indices, 0)[1],
        )


def _index_add(library: ModuleType) -> Function:
    return lambda g, table, indices: table.new_zeros(table.shape).index_add_(0, indices, g)


def _embedding_backward(library: ModuleType) -> Function:
    backward = library.torch.ops.aten.embedding_dense_backward.default
    return lambda g, table, indices: backward(g, indices, len(table), -1, False)


def _jax_scatter_add(library: ModuleType) -> Function:
    zeros_like = library.jax.numpy.zeros_like
    return lambda g, table, indices: zeros_like(table).at[indices].add(g, mode="promise_in_bounds")


def _spelt_forward(spell: Function, library: ModuleType, *arrays: Any) -> Side:
    side: Side = library.forward(spell(library), *arrays)
    return side


def _spelt_backward(spell: Function, library: ModuleType, *arrays: Any) -> Side:
    side: Side = library.backward(spell(library), (0,), *arrays)
    return side


def _trace_rows(layout: str, shape: Shape, axis: int, dtype: str) -> Iterator[Row]:
    axis2, n = axis + 1, shape[axis]
    diagonals = "...ii->..." if axis else "ii...->..."
    writable = diagonals + "i"

    def ours(g: Any, x: Any) -> tuple[Any, ...]:
        return uf.trace(x, 0, axis, axis2), gradients.vjp(uf.trace, g, x, 0, axis, axis2)[0]

    def einsum(g: Any, x: Any) -> tuple[Any, ...]:
        total = np.zeros(x.shape, x.dtype)
        np.einsum(writable, total)[...] = g[..., None]
        return np.einsum(diagonals, x), total

    def exact(g: Any, x: Any) -> tuple[Any, ...]:
        total = np.moveaxis(g[..., None, None] * np.eye(n), (-2, -1), (axis, axis2))
        return np.trace(x, 0, axis, axis2, np.float64), total

    def summed(x: Any) -> Any:
        return x.diagonal(0, axis, axis2).sum(-1)

    spellings: dict[str, Function] = {
        "torch": lambda library: summed,
        "jax": lambda library: partial(library.jax.numpy.trace, axis1=axis, axis2=axis2),
        "jax:diagonal": lambda library: summed,
    }
    if len(shape) == 2:
        spellings["torch:trace"] = lambda library: library.torch.trace
    row = partial(Row, dtype=dtype, size=_size(math.prod(shape)), layout=layout)
    others = shape[:axis] + shape[axis + 2 :]
    yield row(
        "trace",
        inputs=lambda: (sample(shape, dtype, POSITIVE),),
        sides={
            OURS: _forward(uf.trace, 0, axis, axis2),
            "numpy": _forward(np.ndarray.trace, 0, axis, axis2),
            "numpy:einsum": lambda library, x: library.forward(np.einsum, diagonals, x),
            **{name: partial(_spelt_forward, spell) for name, spell in spellings.items()},
        },
        reference=lambda x: np.trace(x, 0, axis, axis2, np.float64),
    )
    yield row(
        "trace+grad",
        inputs=lambda: (sample(others, dtype, POSITIVE, 1), sample(shape, dtype, POSITIVE)),
        sides={
            OURS: _forward(ours),
            "numpy:einsum": _forward(einsum),
            **{name: partial(_spelt_backward, spell) for name, spell in spellings.items()},
        },
        reference=exact,
    )
