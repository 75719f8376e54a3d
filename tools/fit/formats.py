"""The floating-point formats for which constants are made."""

from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import mpmath

Real: TypeAlias = Any
"""An mpmath number, or anything that converts to one."""

T = TypeVar("T")


@dataclass(frozen=True)
class Format:
    """A binary floating-point format."""

    bits: int
    precision: int

    def pick(self, float32: T, float64: T) -> T:
        """The argument that belongs to this format."""
        return float32 if self.bits == 32 else float64

    def round(self, value: Real, spare_bits: int = 0) -> Real:
        """The nearest number of this format whose last `spare_bits` bits are zero."""
        return mpmath.mpf(value, prec=self.precision - spare_bits)

    def literal(self, value: Real) -> str:
        """The rounded value as a C literal."""
        digits, exponent = float(self.round(value)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.pick('f', '')}"


FLOAT32 = Format(32, 24)
FLOAT64 = Format(64, 53)
