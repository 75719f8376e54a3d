"""The names under which the public functions are pickled."""

import sys
from importlib import import_module
from types import ModuleType

# Stored pickles name these private modules. Each has the home of its functions, and their names.
_FORMER = {
    "ufuncs._config": ("ufuncs", "show_config"),
    "ufuncs._take": ("ufuncs", "take"),
    "ufuncs._threads": ("ufuncs", "get_num_threads", "set_num_threads"),
    "ufuncs._trace": ("ufuncs", "trace"),
    "ufuncs._unbroadcast": ("ufuncs.gradients", "unbroadcast"),
    "ufuncs._vjp": ("ufuncs.gradients", "of", "vjp"),
}


class _Former(ModuleType):
    def __getattr__(self, name: str) -> object:
        home, *names = _FORMER[self.__name__]
        if name not in names:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(import_module(home), name)


def keep_former_modules() -> None:
    sys.modules.update({name: _Former(name) for name in _FORMER})


def publish(module: str, names: list[str]) -> None:
    """Makes a public module the home of its functions, so that the private ones can move."""
    for function in filter(callable, map(vars(sys.modules[module]).get, names)):
        function.__module__ = module
