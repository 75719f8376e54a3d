"""Tells a fused ufunc and its reductions from other functions."""

from typing import Any

import numpy as np

from .. import _kernels


def fusion_of(op: object) -> Any:
    """The `Fusion` that stands behind a fused ufunc; None for anything else."""
    return vars(op).get("_fusion") if type(op) is np.ufunc else None


def is_reduction(op: object) -> bool:
    """Whether it is the `sum` of a fused ufunc, or one of its like."""
    return isinstance(op, _kernels.FusedReduction)
