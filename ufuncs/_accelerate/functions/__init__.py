"""What stands for those of NumPy's functions and methods that are no ufuncs.

Each is offered calls on large arrays. It gives exactly NumPy's dtype, layout and meaning, or it
declines with NotImplemented. Any exception declines too, so none has an effect before its last
step. Where NumPy would warn, they decline.
"""

from typing import Any

from ... import _kernels
from . import elementwise, moves, statistics

# For each: its replacement, and the fewest elements from which that pays. A third number is how
# many arguments a call must have.
_BOTH = {
    "var": (statistics.var, 48_000),
    "std": (statistics.std, 48_000),
}
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    **_BOTH,
    "where": (elementwise.where, 8000, 3),
    "round": (elementwise.round, 24_000),
    "around": (elementwise.round, 24_000),
    "copy": (moves.copy_in_own_order, 40_000),
    "nansum": (statistics.nansum, 8000),
    "nanmean": (statistics.nanmean, 64_000),
    "nanvar": (statistics.nanvar, 4096),
    "nanstd": (statistics.nanstd, 4096),
}
# NumPy's functions of these names call the methods.
_METHODS = _BOTH | {
    "clip": (elementwise.clip, 100_000),
    "round": (elementwise.round, 24_000),
    "take": (moves.take, 12_000),
    "copy": (moves.copy, 40_000),
    "astype": (moves.astype, 500_000),
    "argmax": (statistics.argmax, 16_000),
    "argmin": (statistics.argmin, 16_000),
}


def patches() -> list[_kernels.Patch]:
    found = [_kernels.replace_function(name, *entry) for name, entry in _FUNCTIONS.items()]
    found += [_kernels.replace_method(name, *entry) for name, entry in _METHODS.items()]
    indexing = _kernels.replace_indexing(moves.read, moves.write, 12_000, 96_000)
    return [patch for patch in (*found, *indexing) if patch]
