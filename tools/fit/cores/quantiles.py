"""The constants of ops/quantiles.c, where erf(y) = s and erfc(y) = q."""

from functools import cache

from mpmath import erfc, exp, expm1, log, mpf, pi, sqrt
from scipy.special import ndtri_exp

from ..formats import Format, Real
from ..items import Bent, Constant, Items

NEWTON_STEPS = 2  # Each doubles the 53 bits of the start.


@cache
def erfcinv(q: Real) -> Real:
    y = -mpf(ndtri_exp(float(log(q / 2)))) / sqrt(2)
    for _ in range(NEWTON_STEPS):
        y += (erfc(y) - q) * exp(y * y) * sqrt(pi) / 2
    return y


def centre(w: Real) -> Real:
    return sqrt(-expm1(-w))


def constants(dtype: Format) -> Items:
    start = mpf(2) ** dtype.pick(-12, -10)
    yield Constant("ROOT_TWO", sqrt(2))
    yield Constant("HALF_ROOT_PI", sqrt(pi) / 2)
    yield Constant("ROOT_TWO_PI", sqrt(2 * pi))
    yield Constant("TAIL_START", start)
    near, far = (0, -log(start)), (sqrt(-log(start)) * 0.999, dtype.pick(10.25, 27.5), 4)
    yield Bent(
        "QUANTILE_NEAR",
        "y / s in w = -log(1 - s**2)",
        lambda w: erfcinv(1 - centre(w)) / centre(w),
        [sqrt(pi) / 2, 0.234375],
        near,
        dtype.pick((4, 4), (8, 8)),
    )
    yield Bent(
        "QUANTILE_FAR",
        "y in r = sqrt(-log(2 q))",
        lambda r: erfcinv(exp(-r * r) / 2),
        [0, 1],
        far,
        dtype.pick((3, 4), (9, 10)),
    )
    yield Bent(
        "DENSITY_NEAR",
        "exp(-y**2) / (1 - s**2) in w",
        lambda w: exp(w - erfcinv(1 - centre(w)) ** 2),
        [1, 0.1875],
        near,
        dtype.pick((4, 4), (8, 8)),
    )
    yield Bent(
        "DENSITY_FAR",
        "exp(-y**2) / (2 q) in r",
        lambda r: exp(r * r - erfcinv(exp(-r * r) / 2) ** 2),
        [0, 0.875],
        far,
        dtype.pick((3, 4), (10, 11)),
    )
