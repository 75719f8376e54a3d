"""Unchanged NumPy programs under `python -m ufuncs run`, against the same programs without it.

Each side runs in fresh processes, for the same number of calls.
"""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from .. import check
from ..elementwise import Shape
from ..inputs import sample
from ..row import OURS, Function, Goal, Mode, Program, Row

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
# Per function of bench.scalars, its argument.
SCALARS = {
    "pendulum": 100_000,
    "edit_distance": 40,
    "word_counts": 30_000,
    "curve_length": 8000,
    "fractions": 3000,
    "small_calls": 80_000,
}

GOALS = {
    "scripts": Goal(4),
    "no arrays, run": Goal(None, 0.95),
    "no arrays, jit": Goal(None, 0.97),
}

# A whole program's roundings add up, and differ between the sides.
TOLERANCE = 1024
SCRIPT_TOLERANCE = 2**16  # In float64, where NumPy's own sums down long columns drift.
# Enough that what happens only once in a process, such as starting threads, does not decide.
CALLS = 10
SCRIPT_CALLS = 3


def rows() -> Iterator[Row]:
    for group, programs in {"elementwise": ELEMENTWISE, "other": OTHERS}.items():
        for name, (dtype, bounds, shapes) in programs.items():
            yield _row("programs", name, dtype, group, partial(_arguments, dtype, bounds, shapes))
    for name, (dtype, data) in SCRIPTS.items():
        yield _row("scripts", name, dtype, "scripts", partial(_seeded, data), SCRIPT_CALLS)
    modes: list[Mode] = ["run", "jit"]
    for mode in modes:
        for name, count in SCALARS.items():
            yield _row(
                "scalars", name, "", f"no arrays, {mode}", partial(tuple, [count]), mode=mode
            )


def _row(
    module: str,
    name: str,
    dtype: str,
    group: str,
    inputs: Function,
    calls: int = CALLS,
    mode: Mode = "run",
) -> Row:
    def side(mode: Mode, library: ModuleType, *arguments: Any) -> Program:
        return Program(Path(__file__).parents[1] / f"{module}.py", name, arguments, calls, mode)

    def reference(*arguments: Any) -> Any:
        return getattr(import_module(f"bench.{module}"), name)(*arguments)

    sides = {OURS: partial(side, mode), "numpy": partial(side, "plain")}
    is_long = module == "scripts" and dtype in ("float64", "complex128")
    tolerance = SCRIPT_TOLERANCE if is_long else TOLERANCE
    return Row(name, dtype, group, "", inputs, sides, reference, tolerance, group=group)


def _arguments(dtype: str, bounds: tuple[float, float], shapes: list[Shape]) -> tuple[Any, ...]:
    return tuple(sample(shape, dtype, bounds, seed) for seed, shape in enumerate(shapes))


def _seeded(data: Function) -> tuple[Any, ...]:
    return check.as_tuple(data(np.random.default_rng(0)))


def _readings(rng: np.random.Generator) -> Any:
    table = 20 + 3 * rng.standard_t(5, (100_003, 12))
    chance = rng.random(table.shape)
    table[chance < 0.05], table[chance > 0.98] = np.nan, -999
    return table


def _model(rng: np.random.Generator) -> tuple[Any, ...]:
    shapes = [(2000, 64), (2, 64, 192), (2, 64, 256), (2, 256, 64)]
    weights = (rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes)
    return rng.integers(2000, size=(12, 250)), *weights


# Per script: its main dtype, and what makes its data.
SCRIPTS: dict[str, tuple[str, Function]] = {
    "clean_readings": ("float64", _readings),
    "k_means": ("float64", lambda rng: rng.normal(size=(50_003, 4))),
    "enhance_photo": ("uint8", lambda rng: rng.integers(256, size=(720, 1280, 3), dtype=np.uint8)),
    "n_body": ("float64", lambda rng: (rng.normal(size=(801, 3)), rng.uniform(0.5, 2, 801))),
    "count_likelihood": (
        "float64",
        lambda rng: (rng.normal(size=(300_007, 5)), rng.poisson(3, 300_007)),
    ),
    "fit_mixture": ("float64", lambda rng: rng.laplace(size=150_001)),
    "interference": ("complex128", lambda rng: rng.uniform(-3, 3, (6, 3))),
    "transformer": ("float32", _model),
}
