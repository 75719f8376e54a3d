"""NPBench's NumPy kernels under `python -m ufuncs run`, against the same without it.

They come from the checkout that `--npbench` names, whose JAX and Numba versions are shown too.
"""

import json
import os
from collections.abc import Iterator
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any

import numpy as np

from .. import check
from ..row import COMPILERS, OURS, Function, Goal, Mode, Program, Row

# With their presets. The others spend their time in BLAS, on small arrays or in scalar loops.
ARRAY_STYLE = {
    "azimint_naive": "S",
    "channel_flow": "S",
    **dict.fromkeys(["arc_distance", "azimint_hist", "cavity_flow", "compute", "fdtd_2d"], "M"),
    **dict.fromkeys(["floyd_warshall", "gemver", "gesummv", "go_fast", "hdiff", "heat_3d"], "M"),
    **dict.fromkeys(["jacobi_1d", "jacobi_2d", "mandelbrot1", "mandelbrot2", "softmax"], "M"),
    **dict.fromkeys(["stockham_fft", "vadv"], "M"),
}
GOALS = {"all": Goal(None, 0.95), "array-style": Goal(3, 0.95), "other": Goal(None, 0.95)}

# The endings of the files: for Numba serial, parallel, and parallel with prange.
VERSIONS = {"jax": ["jax", "jax_lib"], "numba": ["numba_n", "numba_np", "numba_npr"]}

# A process makes as many calls as take NumPy this long, within these bounds.
TURN_SECONDS, FEWEST_CALLS, MOST_CALLS = 0.5, 2, 10

_CHECKOUT = "UFUNCS_BENCH_NPBENCH"


def use_checkout(path: Path) -> None:
    os.environ[_CHECKOUT] = str(path.resolve())


def rows() -> Iterator[Row]:
    if _CHECKOUT not in os.environ:
        return
    checkout = Path(os.environ[_CHECKOUT])
    files = checkout.glob("bench_info/*.json")
    for file in sorted(files, key=lambda file: (file.stem not in ARRAY_STYLE, file.stem)):
        group = "array-style" if file.stem in ARRAY_STYLE else "other"
        preset = ARRAY_STYLE.get(file.stem, "S")
        kernel = Kernel(checkout, json.loads(file.read_text())["benchmark"], preset)
        yield Row(
            file.stem,
            "",
            group,
            f"preset {preset}",
            kernel.arguments,
            {OURS: partial(kernel.side, "run"), "numpy": partial(kernel.side, "plain")},
            kernel.rehearse,
            group=group,
            error=kernel.error,
            rewrites={
                f"{library}:{ending}": partial(kernel.program, ending, library)
                for library in COMPILERS
                for ending in VERSIONS[library]
                if kernel.file(ending).exists()
            },
        )


class Kernel:
    def __init__(self, checkout: Path, info: dict[str, Any], preset: str) -> None:
        self._info, self._preset = info, preset
        self._stem = checkout / "npbench/benchmarks" / info["relative_path"] / info["module_name"]
        self._calls = MOST_CALLS
        self._overwritten: tuple[int, ...] = ()

    def file(self, ending: str) -> Path:
        return Path(f"{self._stem}_{ending}.py")

    def arguments(self) -> tuple[Any, ...]:
        values = dict(self._info["parameters"][self._preset])
        if start := self._info.get("init"):
            function = _function(Path(f"{self._stem}.py"), start["func_name"])
            made = check.as_tuple(function(*(values[name] for name in start["input_args"])))
            values.update(zip(start["output_args"], made, strict=True))
        return tuple(values[name] for name in self._info["input_args"])

    def rehearse(self, *arguments: Any) -> tuple[Any, ...]:
        """NumPy's results. It notes how many calls fill a turn, and what a call overwrites."""
        function = _function(self.file("numpy"), self._info["func_name"])
        copies = [x.copy("K") if isinstance(x, np.ndarray) else x for x in arguments]
        start = perf_counter()
        returned = function(*copies)
        calls = round(TURN_SECONDS / (perf_counter() - start))
        self._calls = min(max(calls, FEWEST_CALLS), MOST_CALLS)
        # bench_info leaves some out, as it does the only result of doitgen.
        self._overwritten = tuple(
            k
            for k, name in enumerate(self._info["input_args"])
            if name in self._info["output_args"] or not np.array_equal(copies[k], arguments[k])
        )
        return *check.as_tuple(returned), *(copies[k] for k in self._overwritten)

    def program(self, ending: str, mode: Mode, *arguments: Any) -> Program:
        name = self._info["func_name"]
        return Program(self.file(ending), name, arguments, self._calls, mode, self._overwritten)

    def side(self, mode: Mode, library: ModuleType, *arguments: Any) -> Program:
        return self.program("numpy", mode, *arguments)

    def error(self, results: tuple[Any, ...], expected: tuple[Any, ...]) -> check.Error:
        """None or infinite. JAX returns what the others overwrite, or some of it, in any order."""
        found = sum(any(self._agree(x, check.spots(y)) for x in results) for y in expected)
        error = 0 if found >= min(len(results), len(expected)) > 0 else np.inf
        return check.Error(error, error)

    def _agree(self, result: Any, expected: Any) -> bool:
        """By NPBench's own bounds."""
        if result.shape != expected.shape:
            return False
        bounds = self._info.get("rtol", 1e-5), self._info.get("atol", 1e-8)
        if np.allclose(result, expected, *bounds, equal_nan=True):
            return True
        allowed = self._info.get("norm_error", 1e-5) * np.linalg.norm(expected)
        return bool(np.linalg.norm(result - expected) < allowed)


def _function(file: Path, name: str) -> Function:
    spec = spec_from_file_location(file.stem, file)
    assert spec
    assert spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    function: Function = getattr(module, name)
    return function
