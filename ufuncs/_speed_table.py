"""The speed-up over NumPy on this machine, measured in a few seconds."""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ._registry import UFUNCS

_OPERATORS = ("add", "maximum", "less", "copysign", "remainder", "sqrt", "exp", "log", "power")
_SIZES = (16, 16_000, 1_000_000)
_TURNS = 4
_TURN_SECONDS = 0.005


def _speed_up(ours: Callable[[], Any], theirs: Callable[[], Any]) -> float:
    """The sides take turns, so that a slow spell of the machine falls on both."""
    timers = [timeit.Timer(side) for side in (ours, theirs)]
    calls = [1 + int(_TURN_SECONDS / min(timer.repeat(2, 1))) for timer in timers]
    turns = [
        [timer.timeit(count) / count for timer, count in zip(timers, calls, strict=True)]
        for _ in range(_TURNS)
    ]
    our_best, their_best = map(min, zip(*turns, strict=True))
    return float(their_best / our_best)


def print_speed_table() -> None:
    print(
        f"\n{'Speed-up over NumPy':20}" + "".join(f"{size:>11,}" for size in _SIZES) + "  elements"
    )
    samples = np.random.default_rng(0).uniform(0.1, 3.0, (2, max(_SIZES)))
    for dtype in ("float32", "float64"):
        values = samples.astype(dtype)
        for name in _OPERATORS:
            ours, theirs = UFUNCS[name], getattr(np, name)
            print(f"{name:11}{dtype:9}", end="")
            for size in _SIZES:
                operands = list(values[: ours.nin, :size])
                ratio = _speed_up(partial(ours, *operands), partial(theirs, *operands))
                print(f"{ratio:10.1f}x", end="", flush=True)
            print()
