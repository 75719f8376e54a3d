"""`run --report`: what was taken over and fused, and where the time went all the same."""

import _thread
import atexit
import linecache
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from .. import _kernels
from .fusing import SITES

_INTERVAL = 0.002  # seconds between two looks at the program
_COSTLY = 0.02  # of its time
_MOST_LINES = 12

Line = tuple[str, int]


class Report:
    """Prints itself when the program ends."""

    def __init__(self) -> None:
        self._seconds: Counter[Line] = Counter()
        self._start, self._process = time.perf_counter(), os.getpid()
        self._watched = _thread.get_ident()
        _thread.start_new_thread(self._sample, ())  # which the program does not see as a thread
        atexit.register(self._print)

    def _sample(self) -> None:
        last = time.perf_counter()
        while True:
            time.sleep(_INTERVAL)
            frame: Any = sys._current_frames().get(self._watched)
            while frame and frame.f_code.co_filename not in SITES:
                frame = frame.f_back
            now = time.perf_counter()
            if frame and frame.f_lineno:  # some instructions belong to no line
                self._seconds[frame.f_code.co_filename, frame.f_lineno] += now - last  # type: ignore[assignment]
            last, frame = now, None

    def _print(self) -> None:
        if os.getpid() == self._process:
            print(*self._lines(), sep="\n", file=sys.stderr)

    def _lines(self) -> Iterator[str]:
        total, seconds = time.perf_counter() - self._start, self._seconds.copy()
        calls: Counter[str] = Counter()
        for name, count in _kernels.PATCHES.counts():
            calls[name] += count
        yield f"\nufuncs: the program took {total:.2f} s\n\nCalls taken over"
        yield from (f"  {count:>10,}  {name}" for name, count in (+calls).most_common())

        sites = defaultdict(list)
        for file, own in SITES.items():
            for site in own:
                sites[file, site.line].append(site)
        fused = Counter({line: sum(x.fused for x in own) for line, own in sites.items()})
        yield "\nLines fused, with their passes"
        yield from (f"  {count:>10,}  {_shown(line)}" for line, count in (+fused).most_common())

        yield "\nCostly lines that were not fused, with their share of the time"
        costly = [x for x in seconds.most_common() if x[1] > _COSTLY * total and not fused[x[0]]]
        for line, spent in costly[:_MOST_LINES]:
            reasons = dict.fromkeys(x.reason for x in sites[line] if x.reason)
            yield f"  {spent / total:>10.0%}  {_shown(line)}"
            yield f"{'':14}{'; '.join(reasons) or 'it has no two elementwise steps in a row'}"


def _shown(line: Line) -> str:
    return f"{os.path.basename(line[0])}:{line[1]}  {linecache.getline(*line).strip()}"
