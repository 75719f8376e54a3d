"""The hardware and software of a run, and the machine's memory bandwidth."""

import io
import os
import platform
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

import numpy as np

import ufuncs as uf

MB = 1_000_000
# Moving fewer bytes than the first, a row stays in a core's own cache. From the second on it has
# left the shared one too, and its results get pages that the system has to clear first.
SHARED_CACHE_TRAFFIC = 4 * MB
MAIN_MEMORY_TRAFFIC = 60 * MB


def describe(peers: Iterable[str]) -> str:
    config = io.StringIO()
    with redirect_stdout(config):
        uf.show_config()
    versions = (f"{peer} {version(peer)}" for peer in sorted(peers))
    return "\n".join(
        [
            f"{_processor()}, {os.cpu_count()} CPUs, {platform.system()} {platform.machine()}",
            ", ".join([f"Python {platform.python_version()}", *versions]),
            config.getvalue().strip(),
        ]
    )


def _processor() -> str:
    if platform.system() == "Linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor()


def bandwidth(traffic: int) -> float | None:
    """Bytes read plus bytes written per second by a plain copy of this order of size."""
    if traffic < SHARED_CACHE_TRAFFIC:
        return None
    if traffic < MAIN_MEMORY_TRAFFIC:
        return _copy_bandwidth(4 * MB, repeats=50)
    return _copy_bandwidth(128 * MB, repeats=1)


@cache
def _copy_bandwidth(size: int, repeats: int) -> float:
    """Every core copies its part into a new array, by NumPy, which releases the GIL for it."""
    parts = np.array_split(np.ones(size, np.uint8), uf.get_num_threads())

    def copy(part: int) -> None:
        for _ in range(repeats):
            parts[part].copy()

    def trial(pool: ThreadPoolExecutor) -> float:
        start = perf_counter()
        list(pool.map(copy, range(len(parts))))
        return perf_counter() - start

    with ThreadPoolExecutor(len(parts)) as pool:
        return 2 * size * repeats / min(trial(pool) for _ in range(7))
