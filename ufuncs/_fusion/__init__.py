"""`fuse`. The modules behind it are imported on first use, in the order of their work:

tracer (function -> formula), expansion (formula and operands -> graph, with promotion, simplifier
and derivatives), lowering (graph -> code for the engine), variants, fusion (the ufunc), pickling.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from .. import _kernels

if TYPE_CHECKING:
    from .fusion import Fusion
    from .reductions import Reduction


def fuse(function: Callable[..., Any]) -> np.ufunc:
    """Turn an elementwise function into one ufunc, which makes one pass over memory.

    The ufunc gives what the function gives with this package's operators: the same dtypes, bits,
    missing values and warnings. Its `sum`, `mean`, `max` and `min`, each ``(*operands, axis=None,
    keepdims=False)``, reduce the result without storing it. With one float result it has
    derivatives: see `ufuncs.gradients`.

    The function is called once, now, with stand-ins for its positional parameters. It may use
    Python's operators, this package's ufuncs and NumPy's and SciPy's of the same meaning,
    `np.where`, `np.clip` and their like, `astype`, `np.errstate`, scalar constants and other fused
    ufuncs. It may return a tuple.

    Raises
    ------
    TypeError
        If the function does something that cannot be fused, such as `if` on an argument.
    ValueError
        If it has more than 31 arguments, 32 results or 4096 operations.

    Examples
    --------
    >>> @uf.fuse
    ... def decay(t, rate):
    ...     return np.where(t > 0, np.exp(-rate * t), 1)
    >>> decay([-1.0, 2.0], 0.5)
    array([1.        , 0.36787944])
    """
    from .fusion import fuse_function

    return fuse_function(function)


def fusion_of(op: object) -> "Fusion | None":
    """What stands behind a fused ufunc; None for anything else."""
    return vars(op).get("_fusion") if type(op) is np.ufunc else None


def fusion_of_kernel(name: str) -> "Fusion":
    from .fusion import Fusion

    return Fusion.of_kernel(name)


def is_reduction(op: object) -> "TypeGuard[Reduction]":
    """Whether it is the `sum` of a fused ufunc, or one of its like."""
    return isinstance(op, _kernels.FusedReduction)


def load(version: int, *contents: Any) -> np.ufunc:
    """Rebuilds a pickled fused ufunc. Pickles name this function, so it must never move."""
    from .fusion import Fusion
    from .pickling import unpack

    return Fusion(*unpack(version, contents)).make_ufunc()
