"""Fused formulas: elementwise, with their gradients, as stencils, reduced, and as losses."""

from collections.abc import Iterator
from functools import cache, partial
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

import ufuncs as uf

from .. import formulas, libraries
from ..check import spots
from ..formulas import Formula, Loss, Reduction, Stencil
from ..inputs import SIZES, cube, sample
from ..row import OURS, Function, Row, Side

# A formula's own cancellations magnify the errors of its operators.
TOLERANCE = 64

LOSS_SIZE = "64K", 64_007
FLOATS = ("float32", "float64")
ELEMENTWISE = {
    "arithmetic": formulas.ARITHMETIC,
    "exp, log, sin": formulas.ELEMENTARY,
    "complex": formulas.WAVES,
}


def rows() -> Iterator[Row]:
    for size in SIZES:
        for group, members in ELEMENTWISE.items():
            for formula in members:
                for dtype in formula.dtypes:
                    yield _row(formula, dtype, size, group)
                    # The largest take most of the time, and show only the memory's speed.
                    if formula.by_hand and size != "16M":
                        yield _row(formula, dtype, size, "gradients")
        for dtype in FLOATS:
            yield from (_stencil_row(stencil, dtype, size) for stencil in formulas.STENCILS)
            yield from (_reduction_row(one, dtype, size) for one in formulas.REDUCTIONS)
    yield from (_loss_row(loss, dtype) for dtype in FLOATS for loss in formulas.LOSSES)


def _samples(operands: tuple[Any, ...], shape: tuple[int, ...], dtype: str) -> tuple[Any, ...]:
    return tuple(
        sample(shape, dtype, x, seed) if isinstance(x, tuple) else x
        for seed, x in enumerate(operands)
    )


def _widened(x: Any) -> Any:
    is_inexact = isinstance(x, np.ndarray) and x.dtype.kind in "fc"
    return x.astype(np.promote_types(x.dtype, np.float64)) if is_inexact else x


def _at_spots(function: Function, *values: Any) -> Any:
    chosen = (spots(x) if isinstance(x, np.ndarray) else x for x in values)
    return function(_numpy(), *map(_widened, chosen))


def _row(formula: Formula, dtype: str, size: str, group: str) -> Row:
    gradients = group == "gradients"
    written = formula.by_hand if gradients and formula.by_hand else formula.value
    operands = ((-1.0, 1.0), *formula.operands) if gradients else formula.operands
    wrt = tuple(k for k, operand in enumerate(formula.operands) if isinstance(operand, tuple))

    def automatic(library: ModuleType, function: Function, *values: Any) -> Side:
        side: Side = (
            library.backward(function, wrt, *values)
            if gradients
            else library.forward(function, *values)
        )
        return side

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
    inputs = partial(_samples, operands, (SIZES[size],), dtype)
    reference = partial(_at_spots, written)
    return Row(name, dtype, size, layout, inputs, sides, reference, TOLERANCE, True, group=group)


def _stencil_row(stencil: Stencil, dtype: str, size: str) -> Row:
    value, slices, ndim = stencil.value, stencil.slices, len(stencil.offsets[0])
    shape = tuple(n + 2 for n in cube(SIZES[size], ndim))
    sides: dict[str, Function] = {
        OURS: lambda library, grid: library.forward(_fused(value), *slices(grid)),
        "numpy": lambda library, grid: library.forward(partial(value, _numpy()), *slices(grid)),
        "jax": lambda library, grid: library.forward(
            lambda traced: value(_jax(library), *slices(traced)), grid
        ),
        "torch:compile": lambda library, grid: library.stencil(stencil, grid),
        "numba:parallel": lambda library, grid: library.stencil(stencil, grid),
        "numba:serial": lambda library, grid: library.stencil(stencil, grid, parallel=False),
        "numexpr": lambda library, grid: library.compiled(value, *slices(grid)),
    }
    return Row(
        *(value.__name__, dtype, size, f"slices in {ndim}-D"),
        inputs=lambda: (sample(shape, dtype, formulas.ANY),),
        sides=sides,
        reference=lambda grid: _at_spots(value, *slices(grid)),
        tolerance=TOLERANCE,
        streams=True,
        group="stencils",
    )


def _reduction_row(reduction: Reduction, dtype: str, size: str) -> Row:
    value, operands, method, axis, columns = reduction
    shape = cube(SIZES[size], 1 if axis is None else 2)
    layout = {None: method, 0: f"{method} of columns", 1: f"{method} of rows"}[axis]
    if columns:
        shape, layout = (SIZES[size] // columns, columns), f"{layout} of {columns}"

    def ours(library: ModuleType, *values: Any) -> Side:
        reduce = getattr(_fused(value), method)
        side: Side = library.forward(
            reduce if axis is None else partial(reduce, axis=axis), *values
        )
        return side

    return Row(
        *(value.__name__, dtype, size, layout),
        inputs=partial(_samples, operands, shape, dtype),
        sides={OURS: ours, **_numba_reductions(value, method, axis)},
        reference=lambda *x: getattr(np, method)(value(_numpy(), *x), axis, **_in_float64(method)),
        tolerance=TOLERANCE,
        streams=True,
        group="reductions",
    )


def _in_float64(method: str) -> dict[str, Any]:
    return {} if method == "max" else {"dtype": np.float64}


def _numba_reductions(value: Function, method: str, axis: int | None) -> dict[str, Function]:
    def build(parallel: bool, library: ModuleType, *values: Any) -> Any:
        return library.reduced(value, method, axis, *values, parallel=parallel)

    return {"numba:parallel": partial(build, True), "numba:serial": partial(build, False)}


def _loss_row(loss: Loss, dtype: str) -> Row:
    value, by_hand, data, parameters = loss
    size, count = LOSS_SIZE
    wrt = tuple(range(len(data), len(data) + len(parameters)))

    def inputs() -> tuple[Any, ...]:
        return *_samples(data, (count,), dtype), *(np.array(x, dtype) for x in parameters)

    def summed_by_hand(*values: Any) -> tuple[Any, ...]:
        return tuple([terms.sum() for terms in by_hand(_numpy(), *values)])

    def automatic(functions: Function, library: ModuleType, *values: Any) -> Any:
        xp = functions(library)
        return library.backward(lambda *x: value(xp, *x).sum(), wrt, np.ones((), dtype), *values)

    sides: dict[str, Function] = {
        OURS: lambda library, *x: library.backward(_fused(value).sum, wrt, 1.0, *x),
        "numpy": lambda library, *x: library.forward(summed_by_hand, *x),
        "jax": partial(automatic, _jax),
        "torch": partial(automatic, _torch),
        **_numba_reductions(by_hand, "sum", None),
    }
    return Row(
        *(value.__name__, dtype, size, "sum and gradients", inputs, sides),
        reference=lambda *x: summed_by_hand(*map(_widened, x)),
        tolerance=TOLERANCE,
        group="losses",
    )


@cache
def _fused(value: Function) -> Any:
    return uf.fuse(partial(value, _numpy()))


@cache
def _numpy() -> SimpleNamespace:
    return SimpleNamespace(**vars(np), ndtr=libraries.load("scipy").special.ndtr)


def _jax(library: ModuleType) -> SimpleNamespace:
    return SimpleNamespace(**vars(library.jax.numpy), ndtr=library.jax.scipy.special.ndtr)


def _torch(library: ModuleType) -> SimpleNamespace:
    torch = library.torch
    return SimpleNamespace(**vars(torch) | {"ndtr": torch.special.ndtr, "maximum": torch.clamp_min})
