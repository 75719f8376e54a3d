"""All that changes NumPy or SciPy for the process, as a stack of patches.

This package says which patches there are. The engine installs and removes them in one step that
runs no Python code, so that neither Ctrl-C, another thread nor a fork finds half of them in place.
"""

from contextlib import AbstractContextManager

from .. import _kernels
from . import patches


def accelerate() -> AbstractContextManager[None]:
    """Make NumPy's ufuncs and operators (``np.exp``, ``a + b``) run this package's loops.

    So do those of `scipy.special` that the package has, whenever that is imported. It holds for
    the whole process until `restore`, or until the end of the block if the result is used in a
    ``with`` statement. Calls nest: NumPy is restored when each has been undone. A call that
    raises changes nothing.
    """
    _kernels.PATCHES.add(patches.before_scipy())
    hold = _kernels.Hold()
    try:
        hold.take()
        patches.SCIPY_WATCH.catch_up()
        return hold
    except BaseException:
        hold.cancel()
        raise


def restore() -> None:
    """Undo one call of `accelerate`. It does nothing if there is none to undo."""
    _kernels.PATCHES.release()
