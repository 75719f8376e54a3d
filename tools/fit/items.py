"""The things that a header of coefficients can hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import mpmath

from .formats import Format, Real
from .minimax import Function, minimax


@dataclass(frozen=True)
class Polynomial:
    """An array of minimax coefficients, lowest first, for math/polynomial.h."""

    name: str
    meaning: str
    function: Function
    """Never called at the ends of the interval or at its middle."""
    interval: tuple[Real, Real]
    degree: int
    weight: Function | None = None
    """What the polynomial's error is multiplied by. Unless given, the error is relative."""

    def declare(self, dtype: Format) -> str:
        weight = self.weight or (lambda x: 1 / self.function(x))
        coefficients, error = minimax(self.function, self.interval, self.degree, weight, dtype)
        low, high = map(float, self.interval)
        accuracy = f"error 2**{float(mpmath.log(error, 2)):.1f}"
        meaning = f"{self.meaning} on [{low:.4g}, {high:.4g}], {accuracy}"
        return Table(self.name, meaning, coefficients).declare(dtype)


@dataclass(frozen=True)
class Table:
    """An array of values, each rounded to the format."""

    name: str
    meaning: str
    values: Sequence[Real]

    def declare(self, dtype: Format) -> str:
        literals = ", ".join(map(dtype.literal, self.values))
        return f"// {self.meaning}\nstatic const lane {self.name}[] = {{{literals}}};"


@dataclass(frozen=True)
class Constant:
    """A macro for one value, rounded to the format."""

    name: str
    value: Real

    def declare(self, dtype: Format) -> str:
        return f"#define {self.name} ({dtype.literal(self.value)})"


def split(name: str, value: Real, dtype: Format, spare_bits: int = 0) -> tuple[Constant, Constant]:
    """NAME_HI, whose last `spare_bits` bits are zero, and the rest of the value as NAME_LO."""
    high = dtype.round(value, spare_bits)
    return Constant(f"{name}_HI", high), Constant(f"{name}_LO", value - high)


Items = Iterable[Polynomial | Table | Constant]
