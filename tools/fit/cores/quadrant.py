"""The constants of math/quadrant.h."""

import mpmath
from mpmath import ldexp, nint, pi

from ..formats import Format, Real
from ..items import Constant, Items, Table, split

DIGITS = 4


def huge_exponent(dtype: Format) -> int:
    """From 2 to this power on, three parts of pi / 2 are too few."""
    return dtype.pick(17, 20)


def reach(dtype: Format) -> Real:
    """The largest remainder by a right angle: over half of one, since 2 / pi is rounded."""
    return pi / 4 + ldexp(1, huge_exponent(dtype) - dtype.precision)


def turns_in_digits(exponent: int, dtype: Format) -> list[Real]:
    """2**exponent radians in turns, less the whole ones, as signed digits of one float each."""
    digits = []
    with mpmath.extraprec(max(exponent, 0)):
        rest = ldexp(1 / (2 * pi), exponent)
        for place in range(DIGITS + 1):
            unit = ldexp(1, -place * dtype.precision)
            digits.append(nint(rest / unit) * unit)
            rest -= digits[-1]
    return digits[1:]


def constants(dtype: Format) -> Items:
    yield Constant("TWO_OVER_PI", 2 / pi)
    # Rounded down, so that every part is positive and subtracting 0 times it keeps -0.0.
    rest = pi / 2
    for place in range(1, 4):
        part = mpmath.mpf(rest, prec=dtype.precision, rounding="d")
        yield Constant(f"HALF_PI_{place}", part)
        rest -= part
    yield from split("TURN", 2 * pi, dtype)

    yield Constant("HUGE_ANGLE", ldexp(1, huge_exponent(dtype)))
    binades, rows = dtype.pick((16, 8), (32, 32))
    yield Constant("BINADES_PER_ROW", binades)
    first = huge_exponent(dtype) - (dtype.precision - 1)
    table = [turns_in_digits(first + binades * row, dtype) for row in range(rows)]
    for place, digits in enumerate(zip(*table, strict=True), 1):
        meaning = f"Per row, digit {place} of the fraction of 2**({first} + {binades} row) / (2 pi)"
        yield Table(f"TURNS_{place}", meaning, digits)
