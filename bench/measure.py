"""Runs one row: builds its sides, checks their results, then times them."""

import subprocess
import tracemalloc
from collections.abc import Collection
from contextlib import ExitStack, nullcontext
from types import ModuleType
from typing import Any

import numpy as np

from . import check, libraries, machine
from .allocator import warm_pages
from .race import has_only_stalled, race
from .result import Result
from .row import OURS, Program, Resident, Row, Side
from .timers import FreshTimer, ResidentTimer, Timer, WarmTimer

NOTABLE_BYTES = 100_000  # More than Python's free lists hold.


def measure(row: Row, peers: Collection[str], effort: int, result: Result) -> None:
    """Fills in `result`."""
    with ExitStack() as processes:
        _measure(row, peers, effort, result, processes)


def _timer(
    side: Side | Program | Resident, library: ModuleType, input_bytes: int, processes: ExitStack
) -> Timer:
    if isinstance(side, Resident):
        return ResidentTimer(side, processes)
    if isinstance(side, Program):
        return FreshTimer(side, processes)
    return WarmTimer(side, library, input_bytes)


def _measure(
    row: Row, peers: Collection[str], effort: int, result: Result, processes: ExitStack
) -> None:
    inputs = row.inputs()
    expected = check.as_tuple(row.reference(*inputs))
    input_bytes = check.bytes_of(inputs)
    warm_pages(2 * input_bytes)
    timers: dict[str, Timer] = {}
    errors: dict[str, check.Error] = {}
    dtypes: list[np.dtype[Any]] = []
    for name, build in row.sides.items():
        library_name = name.partition(":")[0]
        if library_name != OURS and library_name not in peers:
            continue
        library = libraries.load(library_name)
        try:
            timer = _timer(build(library, *inputs), library, input_bytes, processes)
            outputs = timer.first_call()
        except NotImplementedError:
            if name == OURS:
                raise
            continue
        timers[name] = timer
        if name == OURS:
            dtypes = [x.dtype for x in outputs]
        errors[name] = row.error(check.in_floats_of(dtypes, outputs), expected)
        if name == OURS and row.streams:
            result.traffic = input_bytes + timer.result_bytes

    if errors[OURS].overall > row.tolerance:
        result.remarks.append(f"WRONG RESULT: off by {errors[OURS].overall:.3g} ULP")
        return
    # Where we differ from the reference as much, the reference may be the one that is off.
    notable = max(row.tolerance, 8 * errors[OURS].pointwise)
    for name, error in errors.items():
        if error.pointwise > notable:
            amount = f"off by {error.pointwise:.2g} ULP" if error.pointwise < np.inf else "wrong"
            result.remarks.append(f"{name} is {amount}")
    for name, timer in timers.items():
        if row.traces_memory and isinstance(timer, WarmTimer):
            result.remarks.append(f"{name} needs {_extra_bytes(timer.side) / 1e6:.2f} MB more")
        if isinstance(timer, ResidentTimer):
            _, first, result.peak_bytes[name], kept = timer.debut
            if first.stalled:
                result.remarks.append(f"the first call of {name} stalled")
            else:
                result.first_seconds[name] = first.seconds
            if kept > NOTABLE_BYTES:
                result.remarks.append(f"{name} KEEPS {kept / 1e6:.2f} MB after a call")

    with (row.crowd or nullcontext)():
        result.spread = race(timers, effort, crowded=row.crowd is not None)
    result.seconds = {name: timer.best.seconds for name, timer in timers.items()}
    result.faults = {name: timer.best.faults for name, timer in timers.items()}
    if row.crowd is None:
        result.stalled = [name for name, timer in timers.items() if has_only_stalled(timer)]
    result.bandwidth = machine.bandwidth(result.traffic)
    for name, rewrite in row.rewrites.items():
        if name.partition(":")[0] in peers:
            _time_rewrite(name, rewrite(*inputs), row, expected, result)


def _time_rewrite(
    name: str, program: Program, row: Row, expected: tuple[Any, ...], result: Result
) -> None:
    """In one turn, since compiling takes far longer than the calls."""
    with ExitStack() as processes:
        timer = FreshTimer(program, processes)
        try:
            outputs = timer.first_call()
        except subprocess.SubprocessError:
            result.remarks.append(f"{name} does not run")
            return
    if row.error(outputs, expected).overall > row.tolerance:
        result.remarks.append(f"{name} is wrong")
    elif timer.best.stalled:
        result.remarks.append(f"{name} stalled")
    elif timer.best.seconds < result.rewrites.get(program.mode, np.inf):
        result.rewrites[program.mode] = timer.best.seconds


def _extra_bytes(side: Side) -> int:
    """The peak of what a call takes from Python's and NumPy's allocators, beyond its results."""
    tracemalloc.start()
    outputs = check.as_tuple(side.function(*side.arguments))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak - check.bytes_of(outputs)
