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
from ..inputs import sample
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

MATRICES: dict[str, Shape] = {
    "100K of 4x4": (100_003, 4, 4),
    "10K of 16x16": (10_007, 16, 16),
    "one of 2001x2001": (2_001, 2_001),
    "tiny": (4, 4),
}

Builder = Callable[..., Side]


def rows() -> Iterator[Row]:
    for dtype in DTYPES:
        for lookup in LOOKUPS:
            yield from _take_rows(lookup, dtype)
        for layout, shape in MATRICES.items():
            yield from _trace_rows(layout, shape, dtype)


def _size(elements: int) -> str:
    for unit, name in ((10**6, "M"), (10**3, "K")):
        if elements >= unit:
            return f"{round(elements / unit)}{name}"
    return str(elements)


def _forward(function: Function, *constants: Any) -> Builder:
    return lambda library, *arrays: library.forward(function, *arrays, *constants)


def _indices(lookup: Lookup) -> Any:
    n = lookup.shape[lookup.axis]
    weights = 1 / np.arange(1, n + 1) if lookup.zipf else np.ones(n)
    return np.random.default_rng(0).choice(n, lookup.indices, p=weights / weights.sum())


def _add_at(g: Any, table: Any, indices: Any, axis: int) -> tuple[Any, Any]:
    total = np.zeros(table.shape, table.dtype)
    key: Any = (slice(None), indices) if axis else indices
    np.add.at(total, key, g)
    return table.take(indices, axis), total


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
    )


def _spelt_forward(spell: Function, library: ModuleType, *arrays: Any) -> Side:
    side: Side = library.forward(spell(library), *arrays)
    return side


def _spelt_backward(spell: Function, library: ModuleType, *arrays: Any) -> Side:
    side: Side = library.backward(spell(library), (0,), *arrays)
    return side


def _einsum_and_gradient(g: Any, x: Any) -> tuple[Any, Any]:
    total = np.zeros(x.shape, x.dtype)
    np.einsum("...ii->...i", total)[...] = g[..., None]
    return np.einsum("...ii->...", x), total


def _trace_rows(layout: str, shape: Shape, dtype: str) -> Iterator[Row]:
    def ours(g: Any, x: Any) -> tuple[Any, ...]:
        return uf.trace(x, 0, -2, -1), gradients.vjp(uf.trace, g, x, 0, -2, -1)[0]

    def exact(x: Any) -> Any:
        return np.trace(x, 0, -2, -1, np.float64)

    spellings: dict[str, Function] = {
        "torch": lambda library: lambda x: x.diagonal(0, -2, -1).sum(-1),
        "jax": lambda library: partial(library.jax.numpy.trace, axis1=-2, axis2=-1),
        "jax:diagonal": lambda library: lambda x: x.diagonal(0, -2, -1).sum(-1),
    }
    if len(shape) == 2:
        spellings["torch:trace"] = lambda library: library.torch.trace
    row = partial(Row, dtype=dtype, size=_size(math.prod(shape)), layout=layout)
    yield row(
        "trace",
        inputs=lambda: (sample(shape, dtype, POSITIVE),),
        sides={
            OURS: _forward(uf.trace, 0, -2, -1),
            "numpy": _forward(np.ndarray.trace, 0, -2, -1),
            "numpy:einsum": lambda library, x: library.forward(np.einsum, "...ii->...", x),
            **{name: partial(_spelt_forward, spell) for name, spell in spellings.items()},
        },
        reference=exact,
    )
    yield row(
        "trace+grad",
        inputs=lambda: (sample(shape[:-2], dtype, POSITIVE, 1), sample(shape, dtype, POSITIVE)),
        sides={
            OURS: _forward(ours),
            "numpy:einsum": _forward(_einsum_and_gradient),
            **{name: partial(_spelt_backward, spell) for name, spell in spellings.items()},
        },
        reference=lambda g, x: (exact(x), g[..., None, None] * np.eye(shape[-1])),
    )
