"""`run --report`: what was taken over and fused, and where the time went all the same."""

import _thread
import atexit
import linecache
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .. import _kernels
from .._jit.sites import Site
from .fusing import LEFT_ALONE, SITES

_INTERVAL = 0.002  # seconds between two looks at the program
_COSTLY = 0.02  # of its time
_MOST_LINES = 12
_NO_SITE = "it has no two elementwise steps in a row, or none that can be fused as spelled"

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

        fused: Counter[Line] = Counter()
        for file, sites in SITES.items():
            for site in sites:
                fused[file, site.lines[0]] += site.fused
        yield "\nLines fused, with their passes"
        yield from (f"  {count:>10,}  {_shown(line)}" for line, count in (+fused).most_common())

        yield "\nCostly lines that were not fused, with their share of the time"
        costly = [x for x in seconds.most_common() if x[1] > _COSTLY * total and _reason(x[0])]
        for line, spent in costly[:_MOST_LINES]:
            yield f"  {spent / total:>10.0%}  {_shown(line)}"
            yield f"{'':14}{_reason(line)}"


def _reason(line: Line) -> str:
    """Why it was not fused; empty if most of its passes were, or if it is an import."""
    file, number = line
    if linecache.getline(*line).lstrip().startswith(("import ", "from ")):
        return ""
    sites = [x for x in SITES[file] if number in x.lines]
    if any(map(_was_mostly_fused, sites)):
        return ""
    reasons = dict.fromkeys(x.reason for x in sites if x.reason)
    return "; ".join(reasons) or LEFT_ALONE.get(file, _NO_SITE)


def _was_mostly_fused(site: Site) -> bool:
    return site.fused > 0 and site.fused >= site.missed and not site.is_off


def _shown(line: Line) -> str:
    return f"{os.path.basename(line[0])}:{line[1]}  {linecache.getline(*line).strip()}"
