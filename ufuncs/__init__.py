"""Fast NumPy ufuncs, with their gradients as ufuncs too (see `ufuncs.gradients`)."""

from . import _kernels, _libraries, _operator_names, gradients
from ._accelerate import accelerate, restore
from ._config import show_config
from ._functions import clip, round
from ._fusion import fuse
from ._operator_names import *  # noqa: F403
from ._take import take
from ._threads import get_num_threads, set_num_threads
from ._trace import trace
from ._version import __version__

_kernels.connect_libraries(_libraries.find)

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
