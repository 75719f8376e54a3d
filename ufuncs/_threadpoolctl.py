"""Shows the pool to threadpoolctl."""

from types import ModuleType

from . import _kernels
from ._version import __version__


def register(threadpoolctl: ModuleType) -> None:
    if not hasattr(threadpoolctl, "register"):  # before 3.2 it knows only BLAS and OpenMP
        return

    class Controller(threadpoolctl.LibController):  # type: ignore[name-defined, misc]
        user_api = internal_api = "ufuncs"
        filename_prefixes = ("_kernels",)
        check_symbols = ("ufuncs_get_num_threads", "ufuncs_set_num_threads")

        def get_num_threads(self) -> int:
            return _kernels.get_num_threads()

        def set_num_threads(self, num_threads: int) -> None:
            _kernels.set_num_threads(min(num_threads, _kernels.MAX_THREADS))

        def get_version(self) -> str:
            return __version__

        def set_additional_attributes(self) -> None:
            self.architecture = _kernels.current_tier()

    threadpoolctl.register(Controller)
