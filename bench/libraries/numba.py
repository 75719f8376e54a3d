"""Numba: a formula as one loop, parallel or serial, which computes all its results together."""

import math
from typing import Any

import numpy as np

from ..row import Function, Side
from ._source import UNARY, as_statements, function_in
from .numpy import forward, to_numpy

__all__ = ["SPIN_SECONDS", "compiled", "forward", "to_numpy"]

SPIN_SECONDS = 1e-2

FUNCTIONS = {
    **{name: f"math.{name}({{}})" for name in UNARY},
    "arcsin": "math.asin({})",
    "ndtr": f"real(0.5) * math.erfc({{}} * real({-math.sqrt(0.5)}))",
    "maximum": "max({}, {})",
    "clip": "min(max({}, {}), {})",
    "where": "{1} if {0} else {2}",
}


def compiled(formula: Function, *operands: Any, parallel: bool = True) -> Side:
    source, statements = as_statements(formula, operands, FUNCTIONS, "real({})")
    outputs = {f"out{k}": result for k, result in enumerate(source.results)}
    lines = [
        "import math, numba",
        f"from numpy import {source.dtype} as real",
        # Python's error model would test every divisor, and so keep the loop from being vectorised.
        f"@numba.njit(parallel={parallel}, error_model='numpy', cache=True)",
        f"def loop({', '.join([*(f'{x}s' for x in source.arrays), *outputs])}):",
        "    for i in numba.prange(x0s.size):",
        *(f"        {x} = {x}s[i]" for x in source.arrays),
        *(f"        {statement}" for statement in statements),
        *(f"        {out}[i] = {result}" for out, result in outputs.items()),
    ]
    loop, arrays = function_in(lines, "loop"), tuple(source.arrays.values())

    def call(*given: Any) -> tuple[Any, ...]:
        # NumPy asks the system for huge pages, which Numba's own allocator does not.
        results = tuple([np.empty_like(given[0]) for _ in outputs])
        loop(*given, *results)
        return results

    call(*(array[:1] for array in arrays))  # compiles it
    return Side(call, arrays)
