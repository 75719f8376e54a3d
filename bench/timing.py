"""Times the sides of a row against each other.

The sides take short turns, so that a slow spell of the machine falls on all of them. A turn's
time is the median of its later batches of calls, which a few interrupts do not move. A side's
time is that of its best turn, since other work on the machine can only add time.
"""

import gc
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import repeat, starmap
from statistics import median
from time import perf_counter
from typing import Any, TypeVar

from .allocator import warm_pages
from .machine import MAIN_MEMORY_TRAFFIC
from .row import OURS, Side

T = TypeVar("T")

BATCH_SECONDS = 1e-4  # Long enough to hide the clock.
TURN_SECONDS = 2.5e-3
TURN_BATCHES = 12
LONG_CALL_SECONDS = 15e-3  # Such a call gains nothing from a warm-up, and fills a turn.
ROW_SECONDS = 0.15  # No further round starts after this, once the least number has been run.
LEAST_ROUNDS = 2
AGREEMENT = 0.03
HOPELESS = 2  # Times the fastest peer.


@dataclass
class Timer:
    """One side and the seconds per call of its turns so far."""

    side: Side
    pause: float
    """How long the side's idle threads spin, during which no other side is timed."""
    footprint: int
    """About how many bytes a call allocates."""
    turns: list[float] = field(default_factory=list)
    first_seconds: float = 0.0
    batch: int = 1

    @property
    def seconds(self) -> float:
        return min(self.turns)

    @property
    def spread(self) -> float:
        """How far the second-best turn lies above the best, as a fraction."""
        return sorted(self.turns)[1] / self.seconds - 1

    @property
    def first_call_counts(self) -> bool:
        """Inputs that no cache holds leave nothing to warm up, so the checked call is a turn."""
        return self.footprint > MAIN_MEMORY_TRAFFIC

    def first_call(self, inspect: Callable[[Any], T]) -> T:
        """Shows the side's result to `inspect`, off the clock, and notes what the call took."""
        warm_pages(self.footprint)
        with self.side.surroundings():
            start = perf_counter()
            result = self.side.function(*self.side.arguments)
            computed = perf_counter()
        findings = inspect(result)
        inspected = perf_counter()
        del result  # Every later call pays for freeing its result too.
        self.first_seconds = (computed - start) + (perf_counter() - inspected)
        if self.first_call_counts:
            self._wait()
        return findings

    def take_turn(self) -> None:
        samples: list[float] = []
        warm_pages(self.footprint)
        start = perf_counter()
        while True:
            seconds = self._time_batch()
            if seconds < BATCH_SECONDS and not self.side.reset:
                self.batch *= 2
                continue
            samples.append(seconds / self.batch)
            enough = TURN_SECONDS if len(samples) >= TURN_BATCHES else LONG_CALL_SECONDS
            if perf_counter() - start >= enough:
                break
        # The first half wakes the threads and takes the caches over from the side before.
        self.turns.append(median(samples[len(samples) // 2 :]))
        self._wait()

    def _wait(self) -> None:
        """Spins, because a scheduler may pack the threads of a sleepy process onto one core."""
        end = perf_counter() + self.pause
        while perf_counter() < end:
            pass

    def _time_batch(self) -> float:
        if self.side.reset:
            self.side.reset()
        # A loop in C, because one in Python would cost a third of the shortest calls.
        calls = starmap(self.side.function, repeat(self.side.arguments, self.batch))
        start = perf_counter()
        deque(calls, maxlen=0)
        return perf_counter() - start


def fastest_peer(seconds: Mapping[str, float]) -> str | None:
    return min((name for name in seconds if name != OURS), key=seconds.__getitem__, default=None)


def race(timers: Mapping[str, Timer], effort: int) -> float:
    """Runs rounds of turns until the ratio is steady or time is up; returns the spread left."""
    running = dict(timers)
    deadline = perf_counter() + ROW_SECONDS * effort
    first_calls_count = timers[OURS].first_call_counts
    gc.disable()
    try:
        rounds = 0
        while True:
            for timer in running.values():
                if rounds == 0 and first_calls_count:
                    timer.turns.append(timer.first_seconds)
                else:
                    with timer.side.surroundings():
                        timer.take_turn()
            rounds += 1
            peer = fastest_peer({name: timer.seconds for name, timer in running.items()}) or OURS
            if rounds >= LEAST_ROUNDS * effort:
                spread = max(running[OURS].spread, running[peer].spread)
                steady = rounds > LEAST_ROUNDS * effort and spread < AGREEMENT
                if steady or perf_counter() > deadline:
                    return spread
            # A peer this far behind cannot become the fastest. One short turn could be a stall.
            if first_calls_count or rounds >= LEAST_ROUNDS * effort:
                limit = running[peer].seconds * HOPELESS
                running = {n: t for n, t in running.items() if n == OURS or t.seconds <= limit}
    finally:
        gc.enable()
