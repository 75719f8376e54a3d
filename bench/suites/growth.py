"""Time and extra memory at 16M elements and at ten times that. It needs 4 GB of memory."""

from collections.abc import Iterator
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf
from ufuncs import gradients

from ..inputs import sample
from ..row import OURS, Function, Row, Side

WIDTH = 101
HEIGHTS = {"16M": 158_417, "160M": 1_584_163}


def _ripple(x: Any) -> Any:
    return np.exp(-x) * np.sin(x) + 2


def _softmax(x: Any) -> Any:
    powers = np.exp(x)
    return powers / powers.sum(-1, keepdims=True)


# Per case: our call, and NumPy's.
CASES: dict[str, tuple[Function, Function]] = {
    "add a row": (lambda x: uf.add(x, x[0]), lambda x: x + x[0]),
    "exp": (uf.exp, np.exp),
    "maximum.reduce": (uf.maximum.reduce, np.maximum.reduce),
    "vjp of log": (lambda x: gradients.vjp(uf.log, x[::-1], x), lambda x: x[::-1] / x),
    "softmax": (uf.softmax, _softmax),
    "take": (
        lambda x: uf.take(x, np.arange(len(x))[::-1], axis=0),
        lambda x: np.take(x, np.arange(len(x))[::-1], axis=0),
    ),
    "fused": (uf.fuse(_ripple), _ripple),
}


def rows() -> Iterator[Row]:
    for size, height in HEIGHTS.items():
        inputs = partial(_inputs, height)
        for name, (ours, numpys) in CASES.items():
            sides = {OURS: partial(_side, ours), "numpy": partial(_side, numpys)}
            yield Row(
                name, "float32", size, "", inputs, sides, numpys, scored=False, traces_memory=True
            )


def _inputs(height: int) -> tuple[Any, ...]:
    return (sample((height, WIDTH), "float32", (0.1, 3.0)),)


def _side(function: Function, library: ModuleType, x: Any) -> Side:
    return Side(function, (x,))
