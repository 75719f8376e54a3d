"""The process in which one side of a program is timed, with malloc as a user's script finds it.

    python -m bench.fresh MODULE FUNCTION CALLS plain|accelerated ARGUMENT.npy ...

It writes a pickle of the turn and of the last result's spots.
"""

import pickle
import sys
from importlib import import_module

import numpy as np

from .check import as_tuple, spots
from .turn import Watch


def main(module: str, name: str, calls: str, mode: str, *paths: str) -> None:
    function = getattr(import_module(module), name)
    if mode == "accelerated":
        import_module("ufuncs").accelerate()
    # Loading frees nothing large, which would raise malloc's thresholds.
    arguments = [np.load(path) for path in paths]
    watch = Watch()
    for _ in range(int(calls) - 1):
        function(*arguments)
    result = function(*arguments)
    turn = watch.stop(int(calls))
    pickle.dump((turn, tuple(map(spots, as_tuple(result)))), sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
