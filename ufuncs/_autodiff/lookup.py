"""Finds the primitive behind a function."""

import numpy as np

from .._fusion.lookup import fusion_of
from .._registry import record_of
from .gufuncs import HigherGradient, named
from .primitives import Fused, Primitive


def primitive_of(op: object) -> Primitive:
    if record := record_of(op):
        return named(record.name)
    if isinstance(op, HigherGradient):
        return op
    if isinstance(op, np.ufunc) and fusion_of(op):
        return Fused(op)
    raise TypeError(
        f"{getattr(op, '__name__', op)!r} is not a ufunc with gradients here: pass one of this "
        "package's, NumPy's or SciPy's of the same meaning, a fused ufunc, or take, trace, clip, "
        "round or where"
    )
