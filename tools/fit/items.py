"""The things that a header of coefficients can hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import mpmath

from .formats import Format, Real
from .minimax import Function, Interval, minimax
from .rational import denominator, evaluate


@dataclass(frozen=True)
class Polynomial:
    """An array of minimax coefficients, lowest first, for math/polynomial.h."""

    name: str
    meaning: str
    function: Function
    """Never called at the ends of the interval or at its middle."""
    interval: Interval
    degree: int
    weight: Function | None = None
    """What the polynomial's error is multiplied by. Unless given, the error is relative."""

    def declare(self, dtype: Format) -> str:
        weight = self.weight or (lambda x: 1 / self.function(x))
        coefficients, error = minimax(self.function, self.interval, self.degree, weight, dtype)
        low, high = map(float, self.interval[:2])
        accuracy = f"error 2**{float(mpmath.log(error, 2)):.1f}"
        meaning = f"{self.meaning} on [{low:.4g}, {high:.4g}], {accuracy}"
        return Table(self.name, meaning, coefficients).declare(dtype)


@dataclass(frozen=True)
class Rational:
    """The polynomials NAME_ABOVE and NAME_BELOW of a quotient, on an interval within [0, inf)."""

    name: str
    meaning: str
    function: Function
    interval: Interval
    degrees: tuple[int, int]
    weight: Function

    def declare(self, dtype: Format) -> str:
        exact = denominator(self.function, self.interval, self.degrees, self.weight)
        below = [dtype.round(coefficient) for coefficient in exact]
        # The numerator is fitted again, to make up for that rounding.
        above = Polynomial(
            f"{self.name}_ABOVE",
            f"The numerator of {self.meaning}",
            lambda x: self.function(x) * evaluate(below, x),
            self.interval,
            self.degrees[0],
            lambda x: self.weight(x) / evaluate(below, x),
        )
        parts = (above, Table(f"{self.name}_BELOW", "Its denominator", below))
        return "\n".join(part.declare(dtype) for part in parts)


@dataclass(frozen=True)
class Bent:
    """A function as `lead`(x) + x P(x) / Q(x), for math/bent.h. Its error is relative."""

    name: str
    meaning: str
    function: Function
    lead: Sequence[Real]
    interval: Interval
    degrees: tuple[int, int]

    def bend(self) -> Rational:
        function, lead = cache(self.function), list(self.lead)
        return Rational(
            self.name,
            "the rest over the argument,",
            lambda x: (function(x) - evaluate(lead, x)) / x,
            self.interval,
            self.degrees,
            lambda x: x / function(x),
        )

    def declare(self, dtype: Format) -> str:
        lead = Table(f"{self.name}_LEAD", f"The lead of {self.meaning}", self.lead)
        reach = Constant(f"{self.name}_REACH", self.interval[1])
        return "\n".join(part.declare(dtype) for part in (lead, reach, self.bend()))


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
class Pairs:
    """A table for simd/tables.h, with two values for each index."""

    name: str
    meaning: str
    pairs: Sequence[tuple[Real, Real]]

    def declare(self, dtype: Format) -> str:
        pairs = ", ".join(f"{{{dtype.literal(a)}, {dtype.literal(b)}}}" for a, b in self.pairs)
        return f"// {self.meaning}\nstatic const lane {self.name}[][2] = {{{pairs}}};"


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


Items = Iterable[Polynomial | Rational | Bent | Table | Pairs | Constant]
