"""The outcome of a row, and the files that keep outcomes."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from .race import fastest_peer
from .row import OURS


class Label(NamedTuple):
    suite: str
    operator: str
    dtype: str
    size: str
    layout: str


class Target(NamedTuple):
    """A figure that a suite aims at: a peer's time or memory over ours."""

    title: str
    rows: int
    mean: float
    bar: float


@dataclass
class Result:
    label: Label
    machine: str
    scored: bool
    group: str = ""
    seconds: dict[str, float] = field(default_factory=dict)
    """Per side, the time of one call. Empty if our result was wrong."""
    faults: dict[str, float] = field(default_factory=dict)
    """Per side, the page faults of one call."""
    stalled: list[str] = field(default_factory=list)
    """The sides that had to wait for a core in every turn, which makes this no measurement."""
    spread: float = 0.0
    """How far the two best turns lay apart, for us or for the fastest peer."""
    traffic: int = 0
    """The bytes of the inputs and the results, if the row streams them."""
    bandwidth: float | None = None
    """Bytes per second of a plain copy of such a size."""
    first_seconds: dict[str, float] = field(default_factory=dict)
    """Per side that has a process of its own, the time of its first call."""
    peak_bytes: dict[str, int] = field(default_factory=dict)
    """Per such side, how far its calls made the process grow."""
    remarks: list[str] = field(default_factory=list)
    rewrites: dict[str, float] = field(default_factory=dict)
    """Per library, the time of the fastest rewrite of the program for it."""

    @property
    def peer(self) -> str | None:
        return fastest_peer(self.seconds)

    @property
    def ratio(self) -> float | None:
        """Our speed over the fastest peer's."""
        return self.seconds[self.peer] / self.seconds[OURS] if self.peer else None


def append(path: Path, result: Result) -> None:
    """Writes one JSON object to a line, so that a run that is cut off loses nothing."""
    record = asdict(result) | {"label": result.label._asdict(), "ratio": result.ratio}
    with path.open("a") as file:
        print(json.dumps(record), file=file)


def load(paths: Iterable[Path]) -> dict[Label, Result]:
    """Of several results for one row, the last is kept."""
    results = {}
    for path in paths:
        for line in path.read_text().splitlines():
            record = json.loads(line)
            del record["ratio"]
            label = Label(**record.pop("label"))
            results[label] = Result(label, **record)
    return results
