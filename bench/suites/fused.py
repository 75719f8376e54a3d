"""Fused formulas, and each one's value together with its gradients in every array."""

from collections.abc import Iterator
from functools import cache, partial
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

import ufuncs as uf

from .. import libraries
from ..check import spots
from ..formulas import FORMULAS, Formula
from ..inputs import SIZES, sample
from ..row import OURS, Function, Row, Side

# A formula's own cancellations magnify the errors of its operators.
TOLERANCE = 64


def rows() -> Iterator[Row]:
    for size, count in SIZES.items():
        for dtype in ("float32", "float64"):
            for formula in FORMULAS:
                yield _row(formula, dtype, size, count, gradients=False)
                if formula.by_hand:
                    yield _row(formula, dtype, size, count, gradients=True)


def _row(formula: Formula, dtype: str, size: str, count: int, gradients: bool) -> Row:
    written = formula.by_hand if gradients and formula.by_hand else formula.value
    operands = ((-1.0, 1.0), *formula.operands) if gradients else formula.operands
    wrt = tuple(k for k, operand in enumerate(formula.operands) if isinstance(operand, tuple))

    def inputs() -> tuple[Any, ...]:
        return tuple(
            sample((count,), dtype, x, seed) if isinstance(x, tuple) else x
            for seed, x in enumerate(operands)
        )

    def automatic(library: ModuleType, function: Function, *values: Any) -> Side:
        side: Side = (
            library.backward(function, wrt, *values)
            if gradients
            else library.forward(function, *values)
        )
        return side

    def reference(*values: Any) -> Any:
        wide = (spots(x).astype(np.float64) if isinstance(x, np.ndarray) else x for x in values)
        return written(_numpy(), *wide)

    sides: dict[str, Function] = {
        OURS: lambda library, *x: automatic(library, _fused(formula.value), *x),
        "numpy": lambda library, *x: library.forward(partial(written, _numpy()), *x),
        "jax": lambda library, *x: automatic(library, partial(formula.value, _jax(library)), *x),
        "torch": lambda library, *x: automatic(
            library, partial(formula.value, _torch(library)), *x
        ),
        "torch:compile": lambda library, *x: library.compiled(written, *x),
        "numba:parallel": lambda library, *x: library.compiled(written, *x),
        "numba:serial": lambda library, *x: library.compiled(written, *x, parallel=False),
        "numexpr": lambda library, *x: library.compiled(written, *x),
    }
    name, layout = formula.value.__name__, "gradients" if gradients else "contiguous"
    return Row(name, dtype, size, layout, inputs, sides, reference, TOLERANCE, streams=True)


@cache
def _fused(value: Function) -> np.ufunc:
    return uf.fuse(partial(value, _numpy()))


@cache
def _numpy() -> SimpleNamespace:
    return SimpleNamespace(**vars(np), ndtr=libraries.load("scipy").special.ndtr)


def _jax(library: ModuleType) -> SimpleNamespace:
    return SimpleNamespace(**vars(library.jax.numpy), ndtr=library.jax.scipy.special.ndtr)


def _torch(library: ModuleType) -> SimpleNamespace:
    torch = library.torch
    return SimpleNamespace(**vars(torch) | {"ndtr": torch.special.ndtr, "maximum": torch.clamp_min})
