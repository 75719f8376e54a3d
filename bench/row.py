"""What a suite hands to the benchmark."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from . import check

Function = Callable[..., Any]

Mode = Literal["plain", "run", "jit", "jax", "numba"]

OURS = "ufuncs"
COMPILERS: tuple[Mode, ...] = ("jax", "numba")


class Goal(NamedTuple):
    """What the ratios of a suite, or of a group in it, are meant to reach."""

    mean: float | None = None
    floor: float = 0.9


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
    """A side that is timed in fresh processes: a function in a file that stands alone."""

    file: Path
    function: str
    arguments: tuple[Any, ...]
    calls: int
    mode: Mode
    overwritten: tuple[int, ...] = ()
    """The arguments that are restored before each call, and that count among the results."""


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
    error: Callable[[tuple[Any, ...], tuple[Any, ...]], check.Error] = check.error
    """Compares a side's results with the reference's."""
    rewrites: Mapping[str, Callable[..., Program]] = field(default_factory=dict)
    """As `sides`, for the program rewritten for another library: shown, but not in the ratio."""
