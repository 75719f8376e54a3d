"""Fast NumPy ufuncs, with their gradients as ufuncs too (see `ufuncs.gradients`)."""

import sys as _sys

from . import _kernels, _libraries, _operator_names, _settings, gradients
from ._accelerate import accelerate, restore
from ._functions import clip, round
from ._fusion import fuse
from ._operator_names import *  # noqa: F403
from ._settings import get_num_threads, set_num_threads, show_config
from ._take import take
from ._trace import trace
from ._version import __version__

_kernels.connect_libraries(_libraries.find)

# Stored pickles of public functions name these modules.
_sys.modules["ufuncs._config"] = _sys.modules["ufuncs._threads"] = _settings

__all__ = [
    "__version__",
    "accelerate",
    "clip",
    "fuse",
    "get_num_threads",
    "gradients",
    "restore",
    "round",
    "set_num_threads",
    "show_config",
    "take",
    "trace",
]
__all__ += _operator_names.__all__
