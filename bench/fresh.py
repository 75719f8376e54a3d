"""The process in which one side of a program is timed, with malloc as a user's script finds it.

`prepare` fills a folder with a script, the program's module beside it, and the arguments. The
script writes a pickle of the turn and of the spots of the last call's results.
"""

import pickle
import shutil
import sys
from importlib import import_module
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from .check import as_tuple, spots
from .row import COMPILERS, Function, Program
from .turn import Turn, Watch

SCRIPT = f"""
import sys
sys.path.append({str(Path(__file__).parents[1])!r})
from bench.fresh import main
main(sys.path[0])
"""


def prepare(program: Program, folder: Path) -> list[str]:
    """Returns the command. `run` rewrites only the modules in its script's own folder."""
    shutil.copy(program.file, folder / "program.py")
    (folder / "script.py").write_text(SCRIPT)
    arguments = list(program.arguments)
    for k, argument in enumerate(arguments):
        if isinstance(argument, np.ndarray):
            arguments[k] = folder / f"{k}.npy"
            np.save(arguments[k], argument)
    (folder / "job").write_bytes(pickle.dumps(program._replace(arguments=tuple(arguments))))
    runner = ["-m", "ufuncs", "run"] if program.mode == "run" else []
    return [sys.executable, *runner, str(folder / "script.py")]


def main(folder: str) -> None:
    program: Program = pickle.loads(Path(folder, "job").read_bytes())
    # Loading and restoring free nothing large, which would raise malloc's thresholds.
    arguments = [np.load(x) if isinstance(x, Path) else x for x in program.arguments]
    written = program.overwritten
    originals = {k: np.load(program.arguments[k], mmap_mode="r") for k in written}
    if program.mode == "jax":
        function, arguments = _for_jax(program.function, arguments)
        written = ()
    else:
        function = getattr(import_module("program"), program.function)
    if program.mode == "jit":
        function = import_module("ufuncs").jit(function)
    if program.mode in COMPILERS:
        function(*arguments)  # Their compiling is left out, and ours is not.

    turns = []
    for _ in range(program.calls):
        for k in written:
            np.copyto(arguments[k], originals[k])
        watch = Watch()
        returned = None  # A call pays for freeing the results of the one before.
        returned = function(*arguments)
        turns.append(watch.stop())
    excerpt = tuple(map(spots, (*as_tuple(returned), *(arguments[k] for k in written))))
    Path(folder, "outcome").write_bytes(pickle.dumps((_mean(turns), excerpt)))


def _for_jax(name: str, arguments: list[Any]) -> tuple[Function, list[Any]]:
    jax = import_module("bench.libraries.jax").jax
    function = getattr(import_module("program"), name)
    arguments = [jax.numpy.array(x) if isinstance(x, np.ndarray) else x for x in arguments]
    return lambda *given: jax.block_until_ready(function(*given)), arguments


def _mean(turns: list[Turn]) -> Turn:
    seconds, faults, stalled = zip(*turns, strict=True)
    return Turn(fmean(seconds), fmean(faults), fmean(stalled, seconds) > 0.5)
