"""The processor's rounding mode."""

import contextlib
import ctypes
import platform

_SHIFT, _ORDER = (10, (1, 2, 3)) if platform.machine() == "x86_64" else (22, (2, 1, 3))
DOWNWARD, UPWARD, TOWARD_ZERO = (mode << _SHIFT for mode in _ORDER)


@contextlib.contextmanager
def rounding(mode):
    set_rounding = ctypes.CDLL(None).fesetround
    assert set_rounding(mode) == 0
    try:
        yield
    finally:
        set_rounding(0)
