"""The choice of CPU tier and of the direct path, made once at import."""

import os
import platform

import numpy as np

from . import _kernels

_TIERS = ("baseline", "avx2", "avx512")


def _setting(name: str, choices: tuple[str, ...]) -> str:
    """The value of an environment variable; the last choice if it is unset."""
    value = os.environ.get(name, "").strip().lower() or choices[-1]
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {os.environ[name]!r}")
    return value


def configure() -> None:
    allowed = _TIERS[: _TIERS.index(_setting("UFUNCS_CPU", _TIERS)) + 1]
    best = [tier for tier in _kernels.available_tiers() if tier in allowed][-1]
    _kernels.configure(best, _setting("UFUNCS_DIRECT", ("0", "1")) == "1")


def show_config() -> None:
    """Print the CPU tier, the number of threads and the other settings in use."""
    available = ", ".join(_kernels.available_tiers())
    print(f"CPU tier:    {_kernels.current_tier()} (this {platform.machine()} has {available})")
    print(f"threads:     {_kernels.get_num_threads()}")
    print(f"direct path: {'on' if _kernels.direct_path_is_on() else 'off'}")
    print(f"NumPy:       {np.__version__}")
