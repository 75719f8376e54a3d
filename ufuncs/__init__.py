"""Fast NumPy ufuncs, with their gradients as ufuncs too (see `ufuncs.gradients`)."""

from . import _kernels, _libraries, _operator_names, gradients
from ._accelerate import accelerate, restore
from ._functions import clip, round, take, trace
from ._fusion import fuse
from ._operator_names import *  # noqa: F403
from ._pickled_names import publish as _publish
from ._settings import get_num_threads, set_num_threads, show_config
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
_publish(__name__, __all__)
__all__ += _operator_names.__all__
