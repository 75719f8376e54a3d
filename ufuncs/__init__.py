"""Fast NumPy ufuncs, with their gradients as ufuncs too (see `ufuncs.gradients`)."""

import importlib as _importlib
import typing as _typing

from . import _kernels, _libraries, _operator_names, _pickled_names
from ._accelerate import accelerate, restore
from ._functions import clip, round, take, trace
from ._fusion import fuse
from ._operator_names import *  # noqa: F403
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
_pickled_names.publish(__name__, __all__)
_pickled_names.keep_former_modules()
__all__ += _operator_names.__all__

# `gradients` is imported at its first use, since it would add a quarter to the time of the import.
if _typing.TYPE_CHECKING:
    from . import gradients
else:

    def __getattr__(name: str) -> object:
        if name != "gradients":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _importlib.import_module(f"{__name__}.{name}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
