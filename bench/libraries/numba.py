"""Numba: a formula as one parallel loop, which computes all its results together."""

import math
from functools import cache
from typing import Any

import numba
import numpy as np

from ..row import Function, Side
from ._source import Source
from .numpy import forward, to_numpy

__all__ = ["SPIN_SECONDS", "compiled", "forward", "to_numpy"]

SPIN_SECONDS = 1e-2

FUNCTIONS = {
    **{
        f: f"math.{f}({{}})" for f in ("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tanh")
    },
    "arcsin": "math.asin({})",
    "ndtr": f"real(0.5) * math.erfc({{}} * real({-math.sqrt(0.5)}))",
    "maximum": "max({}, {})",
    "clip": "min(max({}, {}), {})",
    "where": "{1} if {0} else {2}",
}


def compiled(formula: Function, *operands: Any) -> Side:
    variables: dict[str, str] = {}
    source = Source(
        formula, operands, FUNCTIONS, lambda text: variables.setdefault(text, f"t{len(variables)}")
    )
    outputs = {f"out{k}": result for k, result in enumerate(source.results)}
    lines = [
        f"def loop({', '.join([*(f'{x}s' for x in source.arrays), *outputs])}):",
        "    for i in numba.prange(x0s.size):",
        *(f"        {x} = {x}s[i]" for x in source.arrays),
        *(f"        {name} = real({float(value)})" for name, value in source.constants.items()),
        *(f"        {name} = {text}" for text, name in variables.items()),
        *(f"        {out}[i] = {result}" for out, result in outputs.items()),
    ]
    loop, arrays = _jitted("\n".join(lines), source.dtype), tuple(source.arrays.values())

    def call(*given: Any) -> tuple[Any, ...]:
        # NumPy asks the system for huge pages, which Numba's own allocator does not.
        results = tuple([np.empty_like(given[0]) for _ in outputs])
        loop(*given, *results)
        return results

    call(*(array[:1] for array in arrays))  # compiles it
    return Side(call, arrays)


@cache
def _jitted(text: str, dtype: np.dtype[Any]) -> Any:
    scope = {"math": math, "numba": numba, "real": dtype.type}
    exec(text, scope)
    # Python's error model would test every divisor, and so keep the loop from being vectorised.
    return numba.njit(scope["loop"], parallel=True, error_model="numpy")
