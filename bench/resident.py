"""The fresh process of a side that stays for a whole row, and takes a turn whenever it is asked.

It reads a pickled `Resident` and answers with its `Debut`. Then it answers each line with a turn.
"""

import pickle
import sys
import tracemalloc
from pathlib import Path
from typing import Any

from . import libraries
from .race import has_only_stalled
from .row import OURS, Resident, Side
from .timers import Debut, WarmTimer
from .turn import Watch

SETTLING_CALLS = 2  # After the first, while malloc adapts its thresholds.
TURNS = 3  # For each request, of which the first also wakes the threads and fills the caches.
PATIENCE = 0.5  # Seconds for the scheduler to part threads that have woken up on one core.


def _memory(field: str) -> int:
    """In bytes, or 0 where the system does not tell."""
    if sys.platform != "linux":
        return 0
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(1024 * int(line.split()[1]) for line in lines if line.startswith(field))


def _kept_bytes(side: Side) -> int:
    """What a call takes from Python's and NumPy's allocators and does not give back."""
    tracemalloc.start()
    side.function(*side.arguments)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept


def _answer(message: Any) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    resident: Resident = pickle.load(sys.stdin.buffer)
    side = resident.build()
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")  # The peak so far was that of the inputs.
    before, watch = _memory("VmRSS"), Watch()
    side.function(*side.arguments)
    first = watch.stop()
    for _ in range(SETTLING_CALLS):
        side.function(*side.arguments)
    peak = _memory("VmHWM") - before
    kept = _kept_bytes(side) if resident.library == OURS else 0
    _answer(Debut(resident.figures(side.function(*side.arguments)), first, peak, kept))

    timer = WarmTimer(side, libraries.load(resident.library), 0)
    for _ in sys.stdin.buffer:
        timer.turns.clear()
        watch = Watch()
        while len(timer.turns) < TURNS or (has_only_stalled(timer) and watch.elapsed < PATIENCE):
            timer.take_turn()
        _answer(timer.best)


if __name__ == "__main__":
    main()
