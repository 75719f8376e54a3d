"""Finds the primitive behind a function."""

from contextlib import suppress
from functools import cache

import numpy as np

from .._fusion import fuse
from .._fusion.lookup import fusion_of
from .._registry import record_of
from .gufuncs import HigherGradient, named
from .primitives import Fused, Primitive

# Only NumPy's few ufuncs that `fuse` writes in terms of others, such as `radians`, stay in here.
_fused_twin = cache(fuse)


def primitive_of(op: object) -> Primitive:
    if record := record_of(op):
        return named(record.name)
    if isinstance(op, HigherGradient):
        return op
    if isinstance(op, np.ufunc):
        with suppress(TypeError):
            return Fused(op if fusion_of(op) else _fused_twin(op))
    raise TypeError(
        f"{getattr(op, '__name__', op)!r} is not a ufunc with gradients here: pass one of this "
        "package's, NumPy's or SciPy's of the same meaning, a fused ufunc, or take, trace, clip, "
        "round or where"
    )
