"""Runs one row: builds its sides, checks their results, then times them."""

import tracemalloc
from collections.abc import Collection
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from . import check, libraries, machine
from .result import Result
from .row import OURS, Row, Side
from .timing import Timer, race


def measure(row: Row, peers: Collection[str], effort: int, result: Result) -> None:
    """Fills in `result`."""
    inputs = row.inputs()
    expected = check.as_tuple(row.reference(*inputs))
    timers: dict[str, Timer] = {}
    errors: dict[str, check.Error] = {}
    for name, build in row.sides.items():
        library_name = name.partition(":")[0]
        if library_name != OURS and library_name not in peers:
            continue
        library = libraries.load(library_name)
        try:
            timer = Timer(build(library, *inputs), library.SPIN_SECONDS, _bytes(inputs))
            outputs, output_bytes = timer.first_call(partial(_excerpt, library))
        except NotImplementedError:
            if name == OURS:
                raise
            continue
        timers[name] = timer
        errors[name] = check.error(outputs, expected)
        if name == OURS and row.streams:
            result.traffic = _bytes(inputs) + output_bytes

    if errors[OURS].overall > row.tolerance:
        result.remarks.append(f"WRONG RESULT: off by {errors[OURS].overall:.3g} ULP")
        return
    # Where we differ from the reference as much, the reference may be the one that is off.
    notable = max(row.tolerance, 8 * errors[OURS].pointwise)
    for name, error in errors.items():
        if error.pointwise > notable:
            amount = f"off by {error.pointwise:.2g} ULP" if error.pointwise < np.inf else "wrong"
            result.remarks.append(f"{name} is {amount}")
    if row.traces_memory:
        for name, timer in timers.items():
            result.remarks.append(f"{name} needs {_extra_bytes(timer.side) / 1e6:.2f} MB more")

    with row.surroundings():
        result.spread = race(timers, effort)
    result.seconds = {name: timer.seconds for name, timer in timers.items()}
    result.bandwidth = machine.bandwidth(result.traffic)


def _excerpt(library: ModuleType, results: Any) -> tuple[tuple[Any, ...], int]:
    """The elements to check, and the size of the whole."""
    arrays = tuple(map(library.to_numpy, check.as_tuple(results)))
    return tuple(map(check.spots, arrays)), _bytes(arrays)


def _bytes(values: tuple[Any, ...]) -> int:
    return sum(value.nbytes for value in values if isinstance(value, np.ndarray))


def _extra_bytes(side: Side) -> int:
    """The peak of what a call takes from Python's and NumPy's allocators, beyond its results."""
    tracemalloc.start()
    outputs = check.as_tuple(side.function(*side.arguments))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak - _bytes(outputs)
