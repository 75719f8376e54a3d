"""The CPU tier, the direct path, the number of threads and the cache of freed arrays."""

import math
import operator
import os
import platform
import sys

import numpy as np

from . import _cgroups, _kernels, _threadpoolctl
from ._operators.dtypes import CODES
from ._when_imported import Watch

_TIERS = ("baseline", "avx2", "avx512")


def get_num_threads() -> int:
    """The most threads that one call may use, the caller's included."""
    return _kernels.get_num_threads()


def set_num_threads(n: int) -> None:
    """Set the most threads that one call may use, from 1 to 1024, for the whole process."""
    count = operator.index(n)
    if not 1 <= count <= _kernels.MAX_THREADS:
        raise ValueError(f"the number of threads must be from 1 to {_kernels.MAX_THREADS}, not {n}")
    _kernels.set_num_threads(count)


def show_config() -> None:
    """Print the CPU tier, the number of threads and the other settings in use."""
    available = ", ".join(_kernels.available_tiers())
    print(f"CPU tier:    {_kernels.current_tier()} (this {platform.machine()} has {available})")
    print(f"threads:     {_kernels.get_num_threads()}")
    print(f"direct path: {'on' if _kernels.direct_path_is_on() else 'off'}")
    print(f"accelerated: {'yes' if _kernels.PATCHES.is_held() else 'no'}")
    cache = _kernels.cache_state()
    print(f"cache:       {f'{cache[0] / 1e6:.0f} MB kept, {cache[1]} reused' if cache else 'off'}")
    print(f"NumPy:       {np.__version__}")
    for assumption in _kernels.ASSUMPTIONS.values():
        if assumption.has_failed:
            print(f"set aside:   {assumption.feature} (the check of {assumption.name} failed)")


def configure() -> None:
    """Reads the environment. A second import of the package finds the engine set, and leaves it."""
    if _kernels.is_configured():
        return
    allowed = _TIERS[: _TIERS.index(_choice("UFUNCS_CPU", _TIERS)) + 1]
    tiers = [tier for tier in _kernels.available_tiers() if tier in allowed]
    if not tiers:
        raise ImportError(
            "this build of ufuncs has no tier that both the CPU and UFUNCS_CPU allow: "
            "build it again without UFUNCS_BUILD_TIERS"
        )
    set_num_threads(min(_default_thread_count(), _kernels.MAX_THREADS))
    cache_bound = _cache_bound()
    _kernels.configure(tiers[-1], _choice("UFUNCS_DIRECT", ("0", "1")) == "1", CODES)
    if cache_bound:
        _kernels.start_cache(cache_bound)
    Watch("threadpoolctl", _threadpoolctl.register).start()


def _choice(name: str, choices: tuple[str, ...]) -> str:
    """The value of an environment variable; the last choice if it is unset."""
    value = os.environ.get(name, "").strip().lower() or choices[-1]
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {os.environ[name]!r}")
    return value


def _cache_bound() -> int:
    """In bytes; -1 for the default, which follows the program's own use of memory."""
    text = os.environ.get("UFUNCS_CACHE_MB", "").strip()
    if text and not text.isdecimal():
        raise ValueError(f"UFUNCS_CACHE_MB must be a whole number of megabytes, not {text!r}")
    return min(int(text) * 10**6, sys.maxsize) if text else -1


def _count_in(text: str) -> int:
    """0 unless the text is a whole number."""
    return int(text) if text.strip().isdecimal() else 0


def _default_thread_count() -> int:
    if text := os.environ.get("UFUNCS_NUM_THREADS", "").strip():
        if not 1 <= _count_in(text) <= _kernels.MAX_THREADS:
            raise ValueError(
                f"UFUNCS_NUM_THREADS must be a whole number from 1 to {_kernels.MAX_THREADS}, "
                f"not {text!r}"
            )
        return int(text)
    # The rest are set for others too, so a value that makes no sense here is passed over.
    # OpenMP's lists a count per level of nesting.
    if count := _count_in(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]):
        return count
    stated = str(sys._xoptions.get("cpu_count", os.environ.get("PYTHON_CPU_COUNT", "")))
    return math.ceil(min(_count_in(stated) or _kernels.count_cpus(), _cgroups.cpu_quota()))
