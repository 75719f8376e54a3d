"""Fast NumPy ufuncs, with their gradients as ufuncs too (see `ufuncs.gradients`)."""

# A `__getattr__` here would keep Python from caching `uf.add`, which costs each call 30 ns.
from . import _autodiff, _kernels, _libraries, _operator_names, _pickled_names, gradients
from ._accelerate import accelerate, is_accelerated, restore
from ._accelerate.ipython import load_ipython_extension as load_ipython_extension
from ._accelerate.ipython import unload_ipython_extension as unload_ipython_extension
from ._functions import clip, round, take, trace
from ._fusion import fuse
from ._jit import jit
from ._operator_names import *  # noqa: F403
from ._settings import get_num_threads, set_num_threads, show_config
from ._version import __version__

_kernels.connect_libraries(_libraries.find)
_kernels.connect_gradients(_autodiff.for_complex)

__all__ = [
    "__version__",
    "accelerate",
    "clip",
    "fuse",
    "get_num_threads",
    "gradients",
    "is_accelerated",
    "jit",
    "restore",
    "round",
    "set_num_threads",
    "show_config",
    "take",
    "trace",
]
_pickled_names.publish(__name__, __all__)
_pickled_names.keep_former_modules()
__all__ += _operator_names.__all__
