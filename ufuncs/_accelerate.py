"""Makes NumPy's own ufuncs run this package's loops."""

import functools
import threading
from contextlib import AbstractContextManager

from . import _kernels
from ._operators import OPERATORS
from ._registry import UFUNCS

_lock = threading.Lock()
_depth = 0


@functools.cache
def _takeovers() -> tuple[_kernels.Takeover, ...]:
    twinned = (name for name, record in OPERATORS.items() if record.numpy_twin is not None)
    return tuple(_kernels.Takeover(UFUNCS[name]) for name in twinned)


class _Restorer(AbstractContextManager[None]):
    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        restore()


def accelerate() -> AbstractContextManager[None]:
    """Make NumPy's ufuncs and operators (``np.exp``, ``a + b``) run this package's loops.

    It holds for the whole process until `restore`, or until the end of the block if the result
    is used in a ``with`` statement. Calls nest: NumPy is restored when each has been undone.
    """
    global _depth
    with _lock:
        if _depth == 0:
            for takeover in _takeovers():
                takeover.install()
        _depth += 1
    return _Restorer()


def restore() -> None:
    """Undo one call of `accelerate`. It does nothing if there is none to undo."""
    global _depth
    with _lock:
        if _depth == 1:
            for takeover in _takeovers():
                takeover.remove()
        _depth = max(_depth - 1, 0)
