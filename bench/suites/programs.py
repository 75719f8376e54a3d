"""Unchanged NumPy programs under `accelerate()`, against the same programs without it.

Each side runs in fresh processes, for the same number of calls.
"""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from ..elementwise import Shape
from ..inputs import sample
from ..row import OURS, Program, Row

FLAT, MATRIX = (1_000_003,), (1001, 999)

# Per program: the dtype, the bounds of the values, and the shape of each argument.
Programs = dict[str, tuple[str, tuple[float, float], list[Shape]]]
ELEMENTWISE: Programs = {
    "black_scholes": ("float64", (0.5, 2), [FLAT] * 3),
    "distance_matrix": ("float64", (-1, 1), [(1001,)] * 2),
    "cross_entropy": ("float32", (0, 9), [MATRIX] * 2),
    "mixture_step": ("float64", (0.5, 3), [(200_003,), (5,), (5,)]),
    "gravity": ("float64", (0.1, 9), [(601, 3), (601,)]),
    "asian_option": ("float64", (-1.7, 1.7), [(4001, 252)]),
    "adam_step": ("float32", (0.1, 1), [FLAT] * 4),
    "logistic_loss": ("float32", (0.05, 0.95), [FLAT] * 2),
    "tone_map": ("uint8", (0, 255), [(480, 700, 3)]),
    "heat_steps": ("float64", (1, 2), [MATRIX]),
    "ripples": ("float64", (-9, 9), [(1001,)]),
}
OTHERS: Programs = {
    "perceptron": ("float32", (0, 0.5), [(512, 512)] * 2),
    "power_iteration": ("float64", (0.1, 1), [(1001, 1001), (1001,)]),
    "orbit": ("float64", (0.5, 1), [(3,)] * 2),
    "scalar_loop": ("float64", (1, 9), [(200,)]),
    "list_arguments": ("float64", (1, 9), [(200,)]),
    "spectrum": ("float64", (1, 2), [(262_144,)]),
    "column_statistics": ("float64", (0, 2), [(100_003, 6)]),
}

# A whole program's roundings add up, and differ between the sides.
TOLERANCE = 1024
# Enough that what happens only once in a process, such as starting threads, does not decide.
CALLS = 10


def rows() -> Iterator[Row]:
    for kind, programs in {"elementwise": ELEMENTWISE, "other": OTHERS}.items():
        for name, (dtype, bounds, shapes) in programs.items():
            sides = {OURS: partial(_side, name, True), "numpy": partial(_side, name, False)}
            inputs = partial(_arguments, dtype, bounds, shapes)
            yield Row(name, dtype, kind, "", inputs, sides, partial(_run, name), TOLERANCE)


def _arguments(dtype: str, bounds: tuple[float, float], shapes: list[Shape]) -> tuple[Any, ...]:
    return tuple(sample(shape, dtype, bounds, seed) for seed, shape in enumerate(shapes))


def _program(name: str) -> Any:
    return getattr(import_module("bench.programs"), name)


def _run(name: str, *arguments: Any) -> Any:
    return _program(name)(*arguments)


def _side(name: str, accelerated: bool, library: ModuleType, *arguments: Any) -> Program:
    return Program(_program(name), arguments, CALLS, accelerated)
