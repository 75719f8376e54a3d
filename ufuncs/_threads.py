"""How many threads the pool may use."""

import math
import operator
import os
from importlib import import_module

from . import _kernels
from ._when_imported import Watch


def get_num_threads() -> int:
    """The most threads that one call may use, the caller's included."""
    return _kernels.get_num_threads()


def set_num_threads(n: int) -> None:
    """Set the most threads that one call may use, from 1 to 1024, for the whole process."""
    count = operator.index(n)
    if not 1 <= count <= _kernels.MAX_THREADS:
        raise ValueError(f"the number of threads must be from 1 to {_kernels.MAX_THREADS}, not {n}")
    _kernels.set_num_threads(count)


def cpu_quota(membership: str = "/proc/self/cgroup", root: str = "/sys/fs/cgroup") -> float:
    """The CPUs' worth of time that the process's control groups allow it; infinite if no limit."""
    quota = math.inf
    for line in _read(membership).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        levels = group.split("/")
        for depth in range(len(levels)):
            folder = os.path.join(root, controllers, *levels[: depth + 1])
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            fields = " ".join(_read(f"{folder}/{file}") for file in files).split()
            if len(fields) == 2 and fields[0].isdecimal():
                quota = min(quota, int(fields[0]) / int(fields[1]))
    return quota


def _read(path: str) -> str:
    try:
        with open(path) as file:
            return file.read()
    except OSError:
        return ""


def _default_count() -> int:
    if text := os.environ.get("UFUNCS_NUM_THREADS", "").strip():
        if not text.isdecimal() or not 1 <= int(text) <= _kernels.MAX_THREADS:
            raise ValueError(
                f"UFUNCS_NUM_THREADS must be a whole number from 1 to {_kernels.MAX_THREADS}, "
                f"not {text!r}"
            )
        return int(text)
    # This one lists a count per level of nesting. It is set for other libraries too, so a value
    # that makes no sense here is passed over.
    text = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if text.isdecimal() and int(text) >= 1:
        return int(text)
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cpus or 1, cpu_quota()))


def configure() -> None:
    set_num_threads(min(_default_count(), _kernels.MAX_THREADS))
    Watch("threadpoolctl", lambda _: import_module("._threadpoolctl", __package__)).start()
