"""Times the sides of a row against each other.

The sides take short turns, so that a slow spell of the machine falls on all of them. A side's time
is that of its best turn, since other work on the machine can only add time.
"""

import gc
from collections.abc import Mapping
from time import perf_counter, sleep

from .row import OURS
from .timers import Timer

ROW_SECONDS = 0.15  # No further round starts after this, unless the ratio is in doubt.
LEAST_ROUNDS = 2
AGREEMENT = 0.03
DOUBTFUL = 0.5  # Between a side's two best turns: one was a stall, and the other may be.
MOST_RETAKES = 2
HOPELESS = 2  # Times the fastest peer.
BEYOND_STALLS = 0.1  # Seconds: a call that spans many time slices.


def fastest_peer(seconds: Mapping[str, float]) -> str | None:
    return min((name for name in seconds if name != OURS), key=seconds.__getitem__, default=None)


def has_only_stalled(timer: Timer) -> bool:
    return all(turn.stalled for turn in timer.turns)


def race(timers: Mapping[str, Timer], effort: int, crowded: bool) -> float:
    """Runs rounds of turns until the ratio is steady or time is up; returns the spread left."""
    running = dict(timers)
    least = LEAST_ROUNDS * effort
    deadline = perf_counter() + ROW_SECONDS * effort
    gc.disable()
    try:
        rounds = 0
        while True:
            for timer in running.values():
                if rounds > 0 or not timer.turns:
                    timer.take_turn()
                if not crowded:
                    _retake_stalls(timer)
            rounds += 1
            peer = fastest_peer({name: t.best.seconds for name, t in running.items()}) or OURS
            if rounds >= least:
                spread = max(running[OURS].spread, running[peer].spread)
                steady = rounds > least and spread < AGREEMENT
                in_doubt = spread > DOUBTFUL and rounds < least + MOST_RETAKES
                if steady or (perf_counter() > deadline and not in_doubt):
                    return spread
            running = {
                name: timer
                for name, timer in running.items()
                if name == OURS or not _is_beaten(timer, running[peer], rounds >= least)
            }
    finally:
        gc.enable()


def _retake_stalls(timer: Timer) -> None:
    for _ in range(MOST_RETAKES):
        if not has_only_stalled(timer):
            return
        sleep(0.005)  # A thread that wakes up is given a core anew.
        timer.take_turn()


def _is_beaten(timer: Timer, fastest: Timer, had_its_turns: bool) -> bool:
    """Whether more turns cannot make it the fastest. A worker's stall goes unseen in one turn."""
    behind = timer.best.seconds / fastest.best.seconds
    if had_its_turns:
        return behind > HOPELESS
    is_certain = not timer.threaded or timer.best.seconds > BEYOND_STALLS
    return is_certain and not has_only_stalled(timer) and behind > 1.5 * HOPELESS
