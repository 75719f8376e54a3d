"""All that changes NumPy or SciPy for the process, as a stack of patches.

This package says which patches there are. The engine installs and removes them in one step that
runs no Python code, so that neither Ctrl-C, another thread nor a fork finds half of them in place.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, overload

from .. import _kernels
from . import patches

_F = TypeVar("_F", bound=Callable[..., Any])


@overload
def accelerate() -> _kernels.Hold: ...
@overload
def accelerate(function: _F, /) -> _F: ...
def accelerate(function: Any = None, /) -> Any:
    """Make NumPy's ufuncs and operators (``np.exp``, ``a + b``) run this package's loops.

    So do those of `scipy.special` that the package has, whenever that is imported. It holds for
    the whole process until `restore`, or until the end of the block if the result is used in a
    ``with`` statement. As a decorator it holds during each call of the function. Calls nest:
    NumPy is restored when each has been undone. A call that raises changes nothing.
    """
    if function is not None:
        return _accelerated(function)
    _kernels.PATCHES.add(patches.before_scipy())
    hold = _kernels.Hold(_accelerated)
    try:
        hold.take()
        patches.SCIPY_WATCH.catch_up()
        return hold
    except BaseException:
        hold.cancel()
        raise


def _accelerated(function: Callable[..., Any]) -> Callable[..., Any]:
    tests = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"@accelerate() decorates a function, not {function!r}")
    if any(test(function) for test in tests):
        raise TypeError(
            "a generator or coroutine runs after its call has returned: use `with accelerate():` "
            "within it or around its use"
        )

    @wraps(function)
    def accelerated(*arguments: Any, **keywords: Any) -> Any:
        with accelerate():
            return function(*arguments, **keywords)

    return accelerated


def is_accelerated() -> bool:
    """Whether a call of `accelerate` is in force."""
    return _kernels.PATCHES.is_held()


def restore() -> None:
    """Undo one call of `accelerate`. It does nothing if there is none to undo."""
    _kernels.PATCHES.release()
