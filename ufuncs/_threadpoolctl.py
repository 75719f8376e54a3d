"""Shows the pool to threadpoolctl. This is imported once that has been."""

from threadpoolctl import LibController, register

from . import _kernels
from ._version import __version__


class Controller(LibController):  # type: ignore[misc]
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


register(Controller)
