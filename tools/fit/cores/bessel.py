"""The constants of ops/bessel.c."""

from collections.abc import Callable
from functools import cache

from mpmath import besseli, exp, findroot, fprod, mpf, pi, sqrt, taylor

from ..formats import Format, Real
from ..items import Bent, Constant, Items, split

TERMS = 7  # of the asymptotic series: more than any lead has


@cache
def scaled(order: int, a: Real) -> Real:
    return besseli(order, a) * exp(-a)


def i1e_slope(a: Real) -> Real:
    return scaled(0, a) - scaled(1, a) * (1 + 1 / a)


def series(order: int, t: Real, of_slope: bool = False) -> Real:
    """For large a = 1 / t, the function times sqrt(2 pi a), or its slope times -a sqrt(2 pi a)."""
    steps = [t * ((2 * k - 1) ** 2 - 4 * order**2) / (8 * k) for k in range(1, TERMS)]
    return sum(fprod(steps[:k]) * (k + 0.5 if of_slope else 1) for k in range(TERMS))


def lead(at_zero: Real, degree: int, far: Callable[[Real], Real]) -> list[Real]:
    """Of a function that approaches 2 pi a**degree / far(1 / a)**2."""
    return [at_zero, *reversed(taylor(lambda t: 2 * pi / far(t) ** 2, 0, degree - 1))]


def constants(dtype: Format) -> Items:
    yield Constant("BESSEL_FAR_FACTOR", 1 / sqrt(2 * pi))
    yield Bent(
        "OVER_I0E_SQUARED",
        "1 / i0e(a)**2",
        lambda a: scaled(0, a) ** -2,
        [1, 2 * pi],
        (0, dtype.pick(2**12, 2**27), 10),
        dtype.pick((6, 7), (17, 18)),
    )
    yield Bent(
        "OVER_I1E_SQUARED",
        "(a / i1e(a))**2",
        lambda a: (a / scaled(1, a)) ** 2,
        lead(4, 3, lambda t: series(1, t)),
        (0, dtype.pick(2**7, 2**15), 10),
        dtype.pick((6, 7), (16, 17)),
    )
    # For both slopes, the asymptote's own linear term would leave a large rest below 1.
    one, _, square, cube = lead(1, 3, lambda t: series(0, t, of_slope=True))
    yield Bent(
        "OVER_I0E_SLOPE_SQUARED",
        "1 / i0e'(a)**2",
        lambda a: (scaled(1, a) - scaled(0, a)) ** -2,
        [one, 7, square, cube],
        (0, dtype.pick(2**13, 2**28), 10),
        dtype.pick((8, 8), (19, 19)),
    )
    peak = findroot(i1e_slope, 1.5)
    # Without it, the fifth power would overflow float32.
    unit = mpf(2) ** -10
    yield from split("I1E_PEAK", peak, dtype)
    yield Constant("I1E_SLOPE_UNIT", unit)
    start, _, *higher = lead(
        (2 * peak) ** 2, 5, lambda t: series(1, t, of_slope=True) / (1 - peak * t)
    )
    yield Bent(
        "OVER_I1E_SLOPE_SQUARED",
        "(I1E_SLOPE_UNIT (I1E_PEAK - a) / i1e'(a))**2",
        lambda a: (unit * (peak - a) / i1e_slope(a)) ** 2,
        [unit**2 * coefficient for coefficient in (start, 36, *higher)],
        (0, dtype.pick(2**7, 2**15), 10),
        dtype.pick((8, 8), (19, 19)),
    )
