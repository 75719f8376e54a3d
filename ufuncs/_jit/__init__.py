"""`jit`. The modules behind it are imported on first use:

code         a function's or a module's code, with its sites
rewriting    the transformation, with expressions: which parts of one are fused
sites        makes the fused program of a site. The attempts themselves are in `_sites`
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])


def jit(function: _F) -> _F:
    """The same function, in which each array expression runs as one fused pass.

    That takes in a sum, mean, max or min of the expression, and its assignment to a slice. Results
    have this package's bits. All else is as it was: the signature, side effects, exceptions and
    warnings. What cannot be fused runs as written, and so does a function whose source is not to be
    had. The functions that it calls are not changed.

    Examples
    --------
    >>> @uf.jit
    ... def smooth(u, rate):
    ...     u[1:-1] += rate * (u[:-2] + u[2:] - 2 * u[1:-1])
    ...     return np.sum(u * u)
    >>> smooth(np.array([0.0, 1.0, 0.0]), 0.25)
    np.float64(0.25)
    """
    fused: _F = import_module(".code", __name__).fused_function(function)
    return fused
