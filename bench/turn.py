"""One measurement of a side, with what the system says about it."""

import resource
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

STALLED = 0.25  # Of a turn, spent waiting for a core.


class Turn(NamedTuple):
    seconds: float
    """Of one call."""
    faults: float
    """The page faults of one call."""
    stalled: bool


class Watch:
    """Runs from its creation."""

    def __init__(self) -> None:
        self._waited, self._faults, self._start = _seconds_waited(), _faults(), perf_counter()

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._start

    def stop(self, calls: int = 1) -> Turn:
        elapsed, faults = self.elapsed, _faults() - self._faults
        stalled = _seconds_waited() - self._waited > STALLED * elapsed
        return Turn(elapsed / calls, faults / calls, stalled)


def _faults() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt


def _seconds_waited() -> float:
    """How long this thread has been ready to run without a core, as when a worker shares it."""
    if sys.platform == "linux":
        return int(Path("/proc/thread-self/schedstat").read_bytes().split()[1]) / 1e9
    return 0.0
