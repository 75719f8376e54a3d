"""`fuse`. The modules behind it are imported on first use, in the order of their work:

tracer (function -> formula), expansion (formula and operands -> graph, with promotion, simplifier
and derivatives), lowering (graph -> code for the engine), variants, fusion (the ufunc), pickling.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np


@cache
def _fusion() -> Any:
    """Loaded so late because it would slow down the import of the package."""
    import_module(".pickling", __name__).teach_picklers(load)
    return import_module(".fusion", __name__)


def fuse(function: Callable[..., Any]) -> np.ufunc:
    """Turn an elementwise function into one ufunc, which makes one pass over memory.

    The ufunc gives what the function gives with this package's operators: the same dtypes, bits,
    missing values and warnings. Its `sum`, `mean`, `max` and `min`, each ``(*operands, axis=None,
    keepdims=False)``, reduce the result without storing it. With one float or complex result it
    has derivatives: see `ufuncs.gradients`.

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
    ufunc: np.ufunc = _fusion().fuse_function(function)
    return ufunc


def fusion_of_kernel(name: str) -> Any:
    return _fusion().Fusion.of_kernel(name)


def fuse_steps(function: Callable[..., Any], count: int) -> np.ufunc:
    """As `fuse`, for a function that takes any number of arguments."""
    ufunc: np.ufunc = _fusion().fuse_steps(function, count)
    return ufunc


def fusion_of_steps(name: str, definition: Any) -> Any:
    return _fusion().Fusion(name, "", _fusion().numbered(definition.inputs), definition)


def load(version: int, *contents: Any) -> np.ufunc:
    """Rebuilds a pickled fused ufunc. Pickles name this function, so it must never move."""
    ufunc: np.ufunc = _fusion().Fusion.unpickled(version, contents).make_ufunc()
    return ufunc
