"""The constants of math/gaussian.h."""

from collections.abc import Callable
from functools import cache

from mpmath import erfc, exp, ncdf, pi, sqrt

from ..formats import Format, Real
from ..items import Constant, Items, Rational


def tail(name: str, ratio: Callable[[Real], Real], rise: Real, reach: Real, dtype: Format) -> Items:
    """For the ratio of a bell curve to its tail, which approaches `rise` * a."""
    ratio = cache(ratio)
    yield Constant(f"{name}_RISE", rise)
    yield Rational(
        f"{name}_BEND",
        f"(D(a) - D(0)) / a - {name}_RISE",
        lambda a: (ratio(a) - ratio(0)) / a - dtype.round(rise),
        (0, reach),
        dtype.pick((3, 4), (9, 10)),
        weight=lambda a: a / ratio(a),
    )


def constants(dtype: Format) -> Items:
    yield Constant("ERF_PEAK_SLOPE", 2 / sqrt(pi))
    yield Constant("NORMAL_PEAK", 1 / sqrt(2 * pi))
    # Beyond this the normal tail rounds to zero.
    reach = dtype.pick(14.4, 38.7)
    yield from tail("ERFC", lambda a: exp(-a * a) / erfc(a), sqrt(pi), reach / sqrt(2), dtype)
    yield from tail("NORMAL", lambda a: exp(-a * a / 2) / ncdf(-a), sqrt(2 * pi), reach, dtype)
