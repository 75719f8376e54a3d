"""All our threads against one, when other work wants the cores. The goal is a ratio above 0.83."""

import math
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import ufuncs as uf
from ufuncs._operators.record import Operator

from ..elementwise import RECORDS, forward_row, operands
from ..inputs import sample
from ..row import OURS, Row, Side
from . import containers

OPERATORS = ("add", "sqrt", "exp")
DTYPE = "float32"
SHAPES = {"250K": (501, 499), "1M": (1001, 999)}
MATRIX = (512, 512)

# One timed call is a loop that spans many time slices, so that rare stalls count in full.
ALTERNATIONS = 30
BUSY_ELEMENTS = 500_000_000

# Pinned where that is possible, or the scheduler would now and then leave us a core of our own.
# It ends by itself if the benchmark is killed.
BUSY_PROGRAM = """
import os, sys
parent, core = map(int, sys.argv[1:])
if sys.platform == "linux":
    os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[core]])
print(flush=True)
while os.getppid() == parent:
    sum(range(100_000))
"""


def rows() -> Iterator[Row]:
    for size, shape in SHAPES.items():
        busy_calls = BUSY_ELEMENTS // math.prod(shape)
        for name, record in RECORDS.items():
            if name in OPERATORS:
                yield _row(record, size, "alternating with @", ALTERNATIONS, multiplies=True)
                row = _row(record, size, "every core busy", busy_calls, multiplies=False)
                yield replace(row, crowd=_busy_cores)
    for row in containers.rows():
        if (row.layout, row.size) == ("Dask", "16M"):
            yield _beside_dask(row)


def _beside_dask(row: Row) -> Row:
    """Dask's threads hold the cores already, so the pool should cost nothing beside them."""

    def on_one_thread(library: ModuleType, *inputs: Any) -> Side:
        side = row.sides[OURS](library, *inputs)
        assert isinstance(side, Side)
        return Side(side.function, side.arguments, surroundings=partial(_threads, 1))

    sides = {OURS: row.sides[OURS], f"{OURS}:1 thread": on_one_thread}
    return replace(row, sides=sides, crowd=nullcontext)


def _row(record: Operator, size: str, layout: str, calls: int, multiplies: bool) -> Row:
    def build(threads: int, library: ModuleType, *arrays: Any) -> Side:
        function = library.spelling(record.name)
        matrix = sample(MATRIX, DTYPE)

        def loop() -> Any:
            with _threads(threads):
                for _ in range(calls):
                    if multiplies:
                        matrix @ matrix
                    result = function(*arrays)
            return result

        return Side(loop, ())

    row = forward_row(record, DTYPE, size, layout, partial(operands, record, DTYPE, SHAPES[size]))
    sides = {OURS: partial(build, uf.get_num_threads()), f"{OURS}:1 thread": partial(build, 1)}
    return replace(row, sides=sides, streams=False, crowd=nullcontext)


@contextmanager
def _threads(count: int) -> Iterator[None]:
    before = uf.get_num_threads()
    uf.set_num_threads(count)
    try:
        yield
    finally:
        uf.set_num_threads(before)


@contextmanager
def _busy_cores() -> Iterator[None]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with ExitStack() as stack:
        for core in range(cores):
            command = [sys.executable, "-S", "-c", BUSY_PROGRAM, str(os.getpid()), str(core)]
            child = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(child.kill)
            assert child.stdout
            child.stdout.readline()
        yield
