"""The loss of each row together with its gradient, from 3 classes to a vocabulary."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf

from ..elementwise import FLOATS
from ..inputs import sample
from ..row import OURS, Function, Row, Side

GOAL = 2.0

# The size, the rows and the classes.
CASES = (
    ("16", 1, 17),
    ("16K", 1601, 10),
    ("16K", 125, 129),
    ("1M", 333_337, 3),
    ("1M", 100_003, 10),
    ("1M", 1001, 999),
    ("1M", 20, 50_257),
    ("16M", 3907, 4095),
)


def rows() -> Iterator[Row]:
    sides: dict[str, Function] = {
        OURS: lambda library, *inputs: library.backward(uf.cross_entropy, (0,), *inputs),
        "numpy": lambda library, *inputs: library.forward(_by_hand, *inputs),
        "scipy": lambda library, *inputs: library.forward(partial(_by_scipy, library), *inputs),
        "torch": _by_torch,
        "jax": _by_jax,
    }
    for (size, count, classes), dtype in product(CASES, FLOATS):
        inputs = partial(_inputs, count, classes, dtype)
        layout = f"{count}x{classes} gradient"
        yield Row("cross_entropy", dtype, size, layout, inputs, sides, _reference, 64, streams=True)


def _inputs(rows: int, classes: int, dtype: str) -> tuple[Any, ...]:
    labels = sample((rows,), "int64", (0, classes - 1), 1)
    return sample((rows,), dtype, (-1.0, 1.0), 3), sample((rows, classes), dtype), labels


def _by_hand(g: Any, x: Any, labels: Any) -> tuple[Any, Any]:
    labelled = np.arange(len(x)), labels
    x = x - np.maximum.reduce(x, 1, keepdims=True)
    chosen = x[labelled]
    total = np.add.reduce(np.exp(x, out=x), 1)
    x *= (g / total)[:, None]
    x[labelled] -= g
    return np.log(total) - chosen, x


def _by_scipy(library: ModuleType, g: Any, x: Any, labels: Any) -> tuple[Any, Any]:
    labelled = np.arange(len(x)), labels
    x = library.special.log_softmax(x, 1)
    loss = -x[labelled]
    np.exp(x, out=x)[labelled] -= 1
    return loss, np.multiply(x, g[:, None], out=x)


def _by_torch(library: ModuleType, *inputs: Any) -> Side:
    loss = partial(library.functional.cross_entropy, reduction="none")
    side: Side = library.backward(loss, (0,), *inputs)
    return side


def _by_jax(library: ModuleType, *inputs: Any) -> Side:
    def loss(x: Any, labels: Any) -> Any:
        chosen = library.jax.numpy.take_along_axis(x, labels[:, None], 1)[:, 0]
        return library.jax.nn.logsumexp(x, 1) - chosen

    side: Side = library.backward(loss, (0,), *inputs)
    return side


def _reference(g: Any, x: Any, labels: Any) -> tuple[Any, Any]:
    # Long double would take seconds on the largest input, so there float64 checks itself.
    wide = np.longdouble if x.itemsize == 8 and x.size < 2_000_000 else np.float64
    return _by_hand(g.astype(wide), x.astype(wide), labels)
