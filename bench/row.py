"""What a suite hands to the benchmark."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

Function = Callable[..., Any]

OURS = "ufuncs"


@dataclass(frozen=True)
class Side:
    """One library's way to do a row's work, ready to call as `function(*arguments)`."""

    function: Function
    """Returns an array or a tuple of them, fully computed."""
    arguments: tuple[Any, ...]
    reset: Callable[[], object] | None = None
    """Restores, off the clock, an input that each call overwrites."""
    surroundings: Callable[[], AbstractContextManager[object]] = nullcontext
    """Is entered, off the clock, for each of the side's turns."""


class Program(NamedTuple):
    """A side that is timed in fresh processes: a module's function, and its arrays."""

    function: Function
    arguments: tuple[Any, ...]
    calls: int
    accelerated: bool


class Resident(NamedTuple):
    """A side that is built and timed in one fresh process. Its functions must pickle."""

    library: str
    build: Callable[[], Side]
    figures: Function
    """Turns the results of a call into the arrays that are checked."""


@dataclass(frozen=True)
class Row:
    """A piece of work and each library's way to do it. Nothing is built until the row runs."""

    operator: str
    dtype: str
    size: str
    layout: str
    inputs: Callable[[], tuple[Any, ...]]
    """Makes the NumPy arrays and Python scalars that all sides start from."""
    sides: Mapping[str, Callable[..., Side | Program | Resident]]
    """Per side, a builder that is called with the module of `bench.libraries` and the inputs.

    A key is a library's name, or "library:variant" for a further spelling. All but `OURS` are
    peers. One that raises NotImplementedError, when built or first called, is left out.
    """
    reference: Function
    """The right results for the inputs, whole or at `check.spots`. Masked values are skipped."""
    tolerance: float = 16
    """The error, by `check.Error.overall`, beyond which our result is wrong and is not timed."""
    streams: bool = False
    """Whether every input is read once, so that the row can be held against memory bandwidth."""
    scored: bool = True
    """Whether the row counts in the means, which is the same for all rows of a suite."""
    group: str = ""
    """The kind of work, if the suite has several. Each gets a mean of its own."""
    traces_memory: bool = False
    """Whether to report each side's peak memory beyond its results."""
    crowd: Callable[[], AbstractContextManager[object]] | None = None
    """Is entered while the row is timed, if other work is meant to compete for the cores."""
