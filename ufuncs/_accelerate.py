"""Makes NumPy's and SciPy's own ufuncs run this package's loops."""

import functools
import threading
from contextlib import AbstractContextManager
from types import ModuleType

import numpy as np

from . import _kernels
from ._operators import OPERATORS
from ._registry import UFUNCS
from ._when_imported import Watch

_lock = threading.RLock()
_depth = 0
_installed: set[_kernels.Takeover] = set()


@functools.cache
def _takeover(name: str, target: np.ufunc) -> _kernels.Takeover:
    record = OPERATORS[name]
    if target is record.numpy_twin:
        return _kernels.Takeover.of_twin(UFUNCS[name])
    return _kernels.Takeover.in_silence(record, target)


def _install(targets: dict[str, object]) -> None:
    with _lock:
        for name, target in targets.items():
            if _depth and isinstance(target, np.ufunc):
                takeover = _takeover(name, target)
                if takeover not in _installed:
                    takeover.install()
                    _installed.add(takeover)


def _install_in_scipy(special: ModuleType) -> None:
    _install({name: vars(special).get(record.scipy) for name, record in OPERATORS.items()})


_scipy = Watch("scipy.special", _install_in_scipy)


class _Restorer(AbstractContextManager[None]):
    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        restore()


def accelerate() -> AbstractContextManager[None]:
    """Make NumPy's ufuncs and operators (``np.exp``, ``a + b``) run this package's loops.

    So do those of `scipy.special` that the package has, whenever that is imported. It holds for
    the whole process until `restore`, or until the end of the block if the result is used in a
    ``with`` statement. Calls nest: NumPy is restored when each has been undone.
    """
    global _depth
    with _lock:
        _depth += 1
        if _depth == 1:
            _install({name: record.numpy_twin for name, record in OPERATORS.items()})
            _kernels.intercept_every_method(True)
            _scipy.start()
    return _Restorer()


def restore() -> None:
    """Undo one call of `accelerate`. It does nothing if there is none to undo."""
    global _depth
    with _lock:
        if _depth == 1:
            _scipy.stop()
            _kernels.intercept_every_method(False)
            while _installed:
                _installed.pop().remove()
        _depth = max(_depth - 1, 0)
