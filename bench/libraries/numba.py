"""Numba: a formula as one loop, parallel or serial, which computes all its results together."""

import math
from typing import Any

import numba
import numpy as np

from ..formulas import Stencil
from ..row import Function, Side
from ._source import UNARY, Source, as_statements, function_in
from .numpy import forward, to_numpy

__all__ = ["SPIN_SECONDS", "compiled", "forward", "reduced", "stencil", "to_numpy"]

SPIN_SECONDS = 1e-2

FUNCTIONS = {
    **{name: f"math.{name}({{}})" for name in UNARY},
    "arcsin": "math.asin({})",
    "ndtr": f"real(0.5) * math.erfc({{}} * real({-math.sqrt(0.5)}))",
    "maximum": "max({}, {})",
    "clip": "min(max({}, {}), {})",
    "where": "{1} if {0} else {2}",
}


REORDERING = "{'reassoc', 'nsz'}"


def _inside(depth: int, *lines: str) -> list[str]:
    return ["    " * depth + line for line in lines]


def _loop(source: Source, parameters: list[str], body: list[str], **options: Any) -> Function:
    chosen = ", ".join(f"{name}={value}" for name, value in options.items())
    lines = [
        # cmath has the same names, for complex numbers.
        f"import {'cmath as ' * (source.dtype.kind == 'c')}math, numba, numpy",
        f"from numpy import {source.dtype} as real",
        # Python's error model would test every divisor, and so keep the loop from being vectorised.
        f"@numba.njit({chosen}, error_model='numpy', cache=True)",
        f"def loop({', '.join(parameters)}):",
        *_inside(1, *body),
    ]
    return function_in(lines, "loop")


def compiled(formula: Function, *operands: Any, parallel: bool = True) -> Side:
    source, statements = as_statements(formula, operands, FUNCTIONS, "real({})")
    outputs = {f"out{k}": result for k, result in enumerate(source.results)}
    loop = _loop(
        source,
        [*(f"{x}s" for x in source.arrays), *outputs],
        [
            "for i in numba.prange(x0s.size):",
            *_inside(1, *(f"{x} = {x}s[i]" for x in source.arrays), *statements),
            *_inside(1, *(f"{out}[i] = {result}" for out, result in outputs.items())),
        ],
        parallel=parallel,
    )
    arrays = tuple(source.arrays.values())

    def call(*given: Any) -> tuple[Any, ...]:
        # NumPy asks the system for huge pages, which Numba's own allocator does not.
        results = tuple([np.empty_like(given[0]) for _ in outputs])
        loop(*given, *results)
        return results

    call(*(array[:1] for array in arrays))  # compiles it
    return Side(call, arrays)


def stencil(formula: Stencil, grid: Any, parallel: bool = True) -> Side:
    """It indexes the grid itself, since a loop over slices would not be vectorised."""
    source, statements = as_statements(formula.value, formula.slices(grid), FUNCTIONS, "real({})")
    axes = range(grid.ndim)

    def index(offset: tuple[int, ...]) -> str:
        return ", ".join(f"i{axis} + {1 + shift}" for axis, shift in enumerate(offset))

    loads = (f"x{k} = grid[{index(offset)}]" for k, offset in enumerate(formula.offsets))
    store = f"out[{index((-1,) * grid.ndim)}] = {source.results[0]}"
    body = [
        *("    " * k + f"for i{k} in {'range' if k else 'numba.prange'}(n{k}):" for k in axes),
        *_inside(grid.ndim, *loads, *statements, store),
    ]
    lengths = [f"n{k} = out.shape[{k}]" for k in axes]
    loop = _loop(source, ["grid", "out"], [*lengths, *body], parallel=parallel)
    shape = tuple(n - 2 for n in grid.shape)

    def call(given: Any) -> Any:
        out = np.empty(shape, given.dtype)
        loop(given, out)
        return out

    call(grid)
    return Side(call, (grid,))


def reduced(
    formula: Function, method: str, axis: int | None, *operands: Any, parallel: bool = True
) -> Side:
    """The sum, mean or max of each result, by a loop that may reorder it. Sums are in float64.

    The arrays are vectors or have no axis. With an `axis` they are matrices, and give one result.
    """
    source, statements = as_statements(formula, operands, FUNCTIONS, "real({})")
    at = "i" if axis is None else "i, j"
    terms = [*(f"{x} = {x}s[{at}]" for x, a in source.arrays.items() if a.ndim), *statements]
    start, step = ("real(-math.inf)", "{0} = max({0}, {1})")
    if method != "max":
        start, step = "0.0", "{0} += {1}"
    count = "x0s.size" if axis is None else f"x0s.shape[{axis}]"
    finish = f"real({{}} / {count})" if method == "mean" else "real({})"
    result = source.results[0]
    if axis is None:
        totals = {f"total{k}": text for k, text in enumerate(source.results)}
        body = [
            *(f"{total} = {start}" for total in totals),
            "for i in numba.prange(x0s.size):",
            *_inside(1, *terms, *(step.format(*pair) for pair in totals.items())),
            f"return ({', '.join(map(finish.format, totals))},)",
        ]
    elif axis == 1:
        body = [
            "out = numpy.empty(len(x0s), real)",
            "for i in numba.prange(len(x0s)):",
            *_inside(1, f"total = {start}", "for j in range(x0s.shape[1]):"),
            *_inside(2, *terms, step.format("total", result)),
            *_inside(1, f"out[i] = {finish.format('total')}"),
            "return out",
        ]
    else:
        parts = numba.get_num_threads() if parallel else 1
        body = [
            f"parts = numpy.empty(({parts}, x0s.shape[1]))",
            f"for p in numba.prange({parts}):",
            *_inside(1, "row = parts[p]", "for j in range(len(row)):", f"    row[j] = {start}"),
            *_inside(1, f"for i in range(p * {count} // {parts}, (p + 1) * {count} // {parts}):"),
            *_inside(2, "for j in range(len(row)):"),
            *_inside(3, *terms, step.format("row[j]", result)),
            "out = numpy.empty(x0s.shape[1], real)",
            "for j in range(len(out)):",
            *_inside(1, "total = parts[0, j]", f"for k in range(1, {parts}):"),
            *_inside(2, step.format("total", "parts[k, j]")),
            *_inside(1, f"out[j] = {finish.format('total')}"),
            "return out",
        ]
    names = [f"{x}s" if a.ndim else x for x, a in source.arrays.items()]
    # A max is vectorised only if it may ignore NaN.
    fastmath = True if method == "max" else REORDERING
    loop = _loop(source, names, body, parallel=parallel, fastmath=fastmath)
    arguments = tuple(a[()] for a in source.arrays.values())
    loop(*arguments)
    return Side(loop, arguments)
