"""numexpr, with each expression compiled beforehand. A formula takes one for each result."""

import re
from typing import Any

import numexpr
import numpy as np

from ..row import Function, Side
from ._source import UNARY, Source
from .numpy import forward, to_numpy

__all__ = ["SPIN_SECONDS", "compiled", "forward", "to_numpy"]

SPIN_SECONDS = 0.0

FUNCTIONS = {
    **{name: f"{name}({{}})" for name in (*UNARY, "ndtr")},
    "maximum": "maximum({}, {})",
    "clip": "minimum(maximum({}, {}), {})",
    "where": "where({}, {}, {})",
}
KINDS = {
    "float32": float,
    "float64": np.float64,
    "int32": np.int32,
    "int64": np.int64,
    "complex128": complex,
}


def compiled(formula: Function, *operands: Any) -> Side:
    source = Source(formula, operands, FUNCTIONS)
    values = source.arrays | {name: np.asarray(x) for name, x in source.constants.items()}
    if source.dtype.name not in KINDS:
        raise NotImplementedError(f"numexpr has no {source.dtype}")
    kind = KINDS[source.dtype.name]
    calls = []
    for text in source.results:
        if "ndtr" in text:
            raise NotImplementedError("numexpr has no error function")
        names = sorted(set(re.findall(r"\b[xc]\d+", text)))
        expression = numexpr.NumExpr(text, [(name, kind) for name in names])
        calls.append((expression, [values[name] for name in names]))

    def evaluate() -> tuple[Any, ...]:
        return tuple([expression(*given, ex_uses_vml=False) for expression, given in calls])

    return Side(evaluate, ())
