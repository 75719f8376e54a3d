"""The names under which the public functions are pickled."""

import sys

# Stored pickles name these private modules, where the functions of a public one used to be.
_FORMER = {
    "ufuncs": ("_config", "_take", "_threads", "_trace"),
    "ufuncs.gradients": ("_unbroadcast", "_vjp"),
}


def publish(module: str, names: list[str]) -> None:
    """Makes a public module the home of its functions, so that the private ones can move."""
    home = sys.modules[module]
    for function in filter(callable, map(vars(home).get, names)):
        function.__module__ = module
    sys.modules.update({f"ufuncs.{former}": home for former in _FORMER[module]})
