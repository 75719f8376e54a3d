import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mpmath import mp


@dataclass(frozen=True)
class Reference:
    """What the tests know of one operator without looking at its kernel."""

    value: Callable | None = None
    """The value in mpmath, at finite non-zero operands. A complex result stands for NaN."""
    slopes: Sequence[Callable | None] = ()
    """Per operand, the derivative in mpmath. Where the value is NaN, NaN is expected instead."""

    points: Sequence[tuple] = ()
    """Rows (*operands, value) that hold exactly in every float dtype, the sign of zero included:
    landmarks, and for a name that NumPy lacks the zeros and infinities."""
    slope_points: Sequence[tuple] = ()
    """Rows (*operands, *slopes) that hold exactly: zeros, infinities, ties and other conventions.
    A slope of None is left open."""

    scale: Callable | None = None
    """An allowance: the error is counted in ULPs of this mpmath function where it exceeds the
    value. Give the larger term of a cancellation, or the value times its condition number."""
    slope_scale: Callable | None = None
    """The same allowance for the slopes."""
    hard: Callable | None = None
    """(rng, count, finfo) -> operands in a difficult region that random ones would miss."""
    costly: bool = False
    """Whether mpmath takes a millisecond or so for it, so that the suite asks for fewer values."""

    model: Callable | None = None
    """The exact result on arrays of a loop's dtypes, written with NumPy: for an exact operator
    that NumPy lacks, or where the package departs from NumPy on purpose."""
    admit: Callable | None = None
    """Turns arbitrary operand arrays into ones that neither raise nor go beyond the model."""
    selects: bool = False
    """Whether the result is one of the operands, so that a zero slope ignores even a NaN `g`."""


def zero(*operands):
    return 0


def one(*operands):
    return 1


def either_sign(rng, sizes):
    return rng.choice([-1, 1], len(sizes)) * sizes


def asymptotic_sum(ratio):
    """1 + ratio(1) + ratio(1) ratio(2) + ..., whose terms must fall below the precision."""
    total = term = mp.one
    for k in itertools.count(1):
        term *= ratio(k)
        total += term
        if abs(term) < mp.eps:
            return total


def log1p(x):
    """Several times faster than mpmath's."""
    return mp.log(mp.fadd(1, x, exact=True))
