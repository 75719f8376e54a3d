"""How one side takes its turns: in this process, in a fresh one each time, or in one of its own."""

import pickle
import subprocess
import sys
from abc import ABC, abstractmethod
from collections import deque
from contextlib import ExitStack
from itertools import repeat, starmap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from types import ModuleType
from typing import Any, NamedTuple

from . import check, fresh
from .machine import MAIN_MEMORY_TRAFFIC
from .row import COMPILERS, Program, Resident, Side
from .turn import Turn, Watch

BATCH_SECONDS = 1e-4  # Long enough to hide the clock.
TURN_SECONDS = 2.5e-3
TURN_BATCHES = 8
LONG_CALL_SECONDS = 10e-3  # Such a call gains nothing from a warm-up, and fills a turn.
COMPILER_SECONDS = 120  # After which JAX or Numba is given up on.
BLAS_SPIN_SECONDS = 0.12  # How long OpenBLAS's idle threads, in another side's process, stay busy.
MOST_DEBUTS = 2  # A first call that stalls is taken again, in another process.


class Timer(ABC):
    """One side and its turns so far."""

    def __init__(self, threaded: bool) -> None:
        self.threaded = threaded
        self.turns: list[Turn] = []
        self.result_bytes = 0

    @property
    def best(self) -> Turn:
        return min(self.turns)

    @property
    def spread(self) -> float:
        """How far the second-best turn lies above the best, as a fraction."""
        best, second, *_ = sorted(self.turns)
        return second.seconds / best.seconds - 1

    @abstractmethod
    def first_call(self) -> tuple[Any, ...]:
        """The elements to check. The call is a turn if later ones would be no warmer."""

    @abstractmethod
    def take_turn(self) -> None: ...


class WarmTimer(Timer):
    """A turn's time is the median of its later batches of calls, which interrupts do not move."""

    def __init__(self, side: Side, library: ModuleType, input_bytes: int) -> None:
        super().__init__(threaded=library.SPIN_SECONDS > 0)
        self.side, self._library = side, library
        self._beyond_caches = input_bytes > MAIN_MEMORY_TRAFFIC
        self._batch = 1

    def first_call(self) -> tuple[Any, ...]:
        with self.side.surroundings():
            watch = Watch()
            results = self.side.function(*self.side.arguments)
            turn = watch.stop()
        arrays = tuple(map(self._library.to_numpy, check.as_tuple(results)))
        excerpt, self.result_bytes = tuple(map(check.spots, arrays)), check.bytes_of(arrays)
        start = perf_counter()
        del results, arrays  # Every later call pays for freeing its result too.
        if self._beyond_caches:
            self.turns.append(turn._replace(seconds=turn.seconds + perf_counter() - start))
            self._wait()
        return excerpt

    def take_turn(self) -> None:
        samples: list[float] = []
        calls = 0
        with self.side.surroundings():
            watch = Watch()
            while True:
                seconds = self._time_batch()
                calls += self._batch
                if seconds < BATCH_SECONDS and not self.side.reset:
                    self._batch *= 2
                    continue
                samples.append(seconds / self._batch)
                enough = TURN_SECONDS if len(samples) >= TURN_BATCHES else LONG_CALL_SECONDS
                if watch.elapsed >= enough:
                    break
            turn = watch.stop(calls)
        # The first half wakes the threads and takes the caches over from the side before.
        self.turns.append(turn._replace(seconds=median(samples[len(samples) // 2 :])))
        self._wait()

    def _wait(self) -> None:
        """Until the side's idle threads sleep.

        It spins, because a scheduler may pack the threads of a sleepy process onto one core.
        """
        end = perf_counter() + self._library.SPIN_SECONDS
        while perf_counter() < end:
            pass

    def _time_batch(self) -> float:
        if self.side.reset:
            self.side.reset()
        # A loop in C, because one in Python would cost a third of the shortest calls.
        calls = starmap(self.side.function, repeat(self.side.arguments, self._batch))
        start = perf_counter()
        deque(calls, maxlen=0)
        return perf_counter() - start


class FreshTimer(Timer):
    """A turn's time is the mean of a new process's first calls."""

    def __init__(self, program: Program, processes: ExitStack) -> None:
        super().__init__(threaded=True)
        self._compiles = program.mode in COMPILERS
        self._folder = Path(processes.enter_context(TemporaryDirectory()))
        self._command = fresh.prepare(program, self._folder)

    def first_call(self) -> tuple[Any, ...]:
        limit = COMPILER_SECONDS if self._compiles else None
        subprocess.run(self._command, check=True, capture_output=self._compiles, timeout=limit)
        turn, excerpt = pickle.loads((self._folder / "outcome").read_bytes())
        self.turns.append(turn)
        return tuple(excerpt)

    def take_turn(self) -> None:
        self.first_call()


class Debut(NamedTuple):
    """What a side's first calls in a fresh process tell."""

    figures: tuple[Any, ...]
    first: Turn
    peak_bytes: int
    """How far the process grew."""
    kept_bytes: int


class ResidentTimer(Timer):
    """The process sleeps between its turns, and ends when `processes` is closed."""

    debut: Debut
    _process: subprocess.Popen[bytes]

    def __init__(self, resident: Resident, processes: ExitStack) -> None:
        super().__init__(threaded=True)
        self._resident, self._processes = resident, processes

    def _ask(self, request: bytes) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        if not self._process.stdout.peek(1):  # type: ignore[attr-defined]
            raise RuntimeError(f"the process of {self._resident.library} has failed")
        return pickle.load(self._process.stdout)

    def first_call(self) -> tuple[Any, ...]:
        command = [sys.executable, "-m", "bench.resident"]
        for _ in range(MOST_DEBUTS):
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._process = self._processes.enter_context(process)
            self.debut = self._ask(pickle.dumps(self._resident))
            if not self.debut.first.stalled:
                break
        return tuple(self.debut.figures)

    def take_turn(self) -> None:
        sleep(BLAS_SPIN_SECONDS)
        self.turns.append(self._ask(b"\n"))
