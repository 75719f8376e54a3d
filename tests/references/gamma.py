import itertools
from functools import lru_cache
from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference, zero


def is_pole(x):
    return x <= 0 and mp.isint(x)


def remembered(function):
    """A value, its allowance and its slope ask the same costly questions."""
    at_precision = lru_cache(64)(lambda precision, *operands: function(*operands))
    return lambda *operands: at_precision(mp.prec, *operands)


def log_sine(x):
    return mp.log(abs(mp.sinpi(x)) / mp.pi)


@remembered
def gammaln(x):
    if is_pole(x):
        return mp.inf
    return mp.loggamma(x) if x > 0 else -log_sine(x) - gammaln(1 - x)


def gammaln_scale(x):
    return 0 if x > 0 or is_pole(x) else max(abs(log_sine(x)), abs(gammaln(1 - x)))


def gamma(x):
    if is_pole(x):
        return mp.nan
    # Far beyond where every dtype overflows or vanishes, only the sign counts.
    return mp.gamma(min(x, 1000) if x > -1000 else x % 2 - 1000)


def hurwitz_zeta(s, x):
    """Ten times as fast as mpmath's, since it adds the first terms in integers."""
    bits = mp.prec + 20
    count, fixed = bits // 2, int(mp.ldexp(x, bits))
    terms = (
        ((fixed << bits) // (fixed + (k << bits))) ** s >> bits * (s - 1) for k in range(1, count)
    )
    total = 1 + mp.ldexp(sum(itertools.takewhile(bool, terms)), -bits)
    rest = x + count
    term, square = (x / rest) ** s, rest * rest
    total += term * (rest / (s - 1) + 0.5)
    term *= s / rest / 2
    for j in itertools.count(2, 2):
        previous, total = total, total + mp.bernoulli(j) * term
        if total == previous:
            return total / x**s
        term = term * ((s + j - 1) * (s + j)) / ((j + 1) * (j + 2) * square)


def past_whole(x):
    return mp.fsub(x, mp.nint(x, prec=0), exact=True)


def to_pole(x):
    return x if x > 0 else abs(past_whole(x))


@remembered
def polygamma(n, x):
    n = int(mp.nint(n))
    sign = (-1) ** n
    if is_pole(x):
        return -sign * mp.inf if n else mp.nan
    if x < -0.5:
        r = past_whole(x)
        return polygamma(n, r) - sign * polygamma(n, 1 - r) + sign * polygamma(n, 1 - x)
    if x < 0.25:
        return polygamma(n, x + 1) - sign * mp.factorial(n) / x ** (n + 1)
    return -sign * mp.factorial(n) * hurwitz_zeta(n + 1, x) if n else mp.digamma(x)


def digamma(x):
    return polygamma(0, x)


def digamma_scale(x):
    if x > 0 or is_pole(x):
        return 0
    return max(abs(digamma(1 - x)), abs(mp.pi * mp.cospi(x) / mp.sinpi(x)))


def polygamma_scale(n, x):
    if n == 0:
        return digamma_scale(x)
    if x > 0 or is_pole(x) or n % 2:
        return 0
    return mp.factorial(n) / abs(past_whole(x)) ** (n + 1)


def rise(order, x, step):
    """How much gammaln (order -1) or digamma (order 0) gains over a step, however short."""
    if abs(step) * 2**70 < to_pole(x):
        return step * polygamma(order + 1, x) + step**2 / 2 * polygamma(order + 2, x)
    function = digamma if order == 0 else gammaln
    return function(mp.fadd(x, step, exact=True)) - function(x)


def betaln(a, b):
    low, high = sorted([a, b])
    if is_pole(low) and mp.isint(high) and 0 < high <= -low:
        return betaln(high, 1 - low - high)
    if is_pole(a) or is_pole(b):
        return mp.inf
    small, large = sorted([a, b], key=abs)
    return gammaln(small) - rise(-1, large, small)


def betaln_scale(a, b):
    if not mp.isfinite(betaln(a, b)) or is_pole(min(a, b)):
        return 0
    small, large = sorted([a, b], key=abs)
    terms = [gammaln(small), rise(-1, large, small)]
    if large > 0 and small > 0:
        # With two small operands the rise is itself a difference.
        return max(map(abs, [*terms, gammaln(large) if large < 4 else 0]))
    reflections = [(mp.log(-x), log_sine(x)) for x in (a, b, mp.fadd(a, b, exact=True)) if x < 0]
    return max(map(abs, [*terms, *sum(reflections, ())]))


def betaln_slope(a, b):
    if is_pole(a) or is_pole(b):
        return mp.nan
    return mp.inf if a == -b else -rise(0, a, b)


def betaln_slope_scale(a, b):
    if min(a, b) > 0 or is_pole(a) or is_pole(b):
        return 0
    small, large = sorted([a, b], key=abs)
    if 8 * abs(small) < min(0.1, to_pole(large)):
        return 0
    arguments = [a, b, mp.fadd(a, b, exact=True)]
    return max(max(abs(digamma(x)), digamma_scale(x)) for x in arguments if not is_pole(x))


def near_landmarks(rng, count, info):
    """Around poles, zeros and changes of formula, and where gamma overflows and vanishes."""
    marks = [*range(-6, 5), -0.5, 0.5, 1.4616321449683623, -0.5040830082644554, -2.4570247382208]
    offsets = rng.choice([-1, 1], count) * 2 ** rng.uniform(-info.nmant, 0, count)
    end = {16: 9.2, 32: 35.0, 64: 171.6}[info.bits]
    regions = [
        rng.choice(marks, count) + offsets,
        rng.uniform(-6, 6, count),
        rng.uniform(-1.2 * end, 1.05 * end, count),
        np.rint(-end * rng.uniform(1, 1.25, count)) + offsets,
    ]
    return [np.choose(rng.integers(len(regions), size=count), regions)]


def orders_and_arguments(rng, count, info):
    """Also high orders, where only x near n / e gives a result in range."""
    n = np.rint(2 ** rng.uniform(0, 5.98, count))
    in_range = n / np.e * np.exp(rng.uniform(-1, 1, count) * np.minimum(3, info.maxexp / n))
    return [n, np.where(rng.random(count) < 0.5, in_range, *near_landmarks(rng, count, info))]


def whole_orders(n, x):
    return np.where(np.isfinite(n), np.rint(np.abs(n)) % 64, n), x


def pairs(rng, count, info):
    near = [near_landmarks(rng, count, info)[0] for _ in range(2)]
    return [np.where(rng.random(count) < 0.7, np.abs(x), x) for x in near]


REFERENCES = {
    "gamma": Reference(
        gamma,
        [lambda x: gamma(x) * digamma(x)],
        points=[
            *[(0.0, inf), (-0.0, -inf), (-1, nan), (inf, inf), (-inf, nan)],
            *[(1, 1), (2, 1), (3, 2), (5, 24), (9, 40320), (-200.5, -0.0), (-201.5, 0.0)],
        ],
        slope_points=[(0.0, -inf), (-0.0, -inf), (-1, nan), (inf, inf), (-inf, nan)],
        slope_scale=lambda x: gamma(x) * digamma_scale(x),
        hard=near_landmarks,
        costly=True,
    ),
    "gammaln": Reference(
        gammaln,
        [digamma],
        points=[(0.0, inf), (-0.0, inf), (1, 0.0), (2, 0.0), (-3, inf), (inf, inf), (-inf, -inf)],
        slope_points=[(0.0, -inf), (-0.0, inf), (-3, nan), (inf, inf), (-inf, nan)],
        scale=gammaln_scale,
        slope_scale=digamma_scale,
        hard=near_landmarks,
        costly=True,
    ),
    "digamma": Reference(
        digamma,
        [lambda x: polygamma(1, x)],
        points=[(0.0, -inf), (-0.0, inf), (-1, nan), (inf, inf), (-inf, nan)],
        slope_points=[(0.0, inf), (-0.0, inf), (-1, nan), (inf, 0), (-inf, nan)],
        scale=digamma_scale,
        hard=near_landmarks,
        costly=True,
    ),
    "polygamma": Reference(
        polygamma,
        [zero, lambda n, x: polygamma(n + 1, x)],
        points=[
            *[(0, 0.0, -inf), (0, -0.0, inf), (0, -1, nan), (0, inf, inf), (0, -inf, nan)],
            *[(n, x, inf if n % 2 else -inf) for n in (1, 2, 3, 8) for x in (0.0, -0.0, -2, -inf)],
            *[(n, inf, 0.0 if n % 2 else -0.0) for n in (1, 2, 3, 8)],
            *[(n, 1, nan) for n in (-1, 0.5, 2.5, nan)],
            *[(n, nan, nan) for n in (0, 1, 2, 8)],
        ],
        slope_points=[(0, 0.0, 0, inf), (0, -1, 0, nan), (1, -1, 0, -inf), (-1, 1, 0, nan)],
        scale=polygamma_scale,
        slope_scale=lambda n, x: polygamma_scale(n + 1, x),
        hard=orders_and_arguments,
        admit=whole_orders,
        costly=True,
    ),
    "betaln": Reference(
        betaln,
        [betaln_slope, lambda a, b: betaln_slope(b, a)],
        points=[
            *[(1, 1, 0.0), (0.0, 2, inf), (-0.0, -0.0, inf), (-2, 0.5, inf), (-2, 3, inf)],
            *[(-1, 1, 0.0), (-0.5, 0.5, -inf), (-1.5, -0.5, -inf), (0.0, nan, inf), (1, nan, nan)],
            *[(inf, 2, -inf), (inf, -0.5, inf), (inf, inf, nan), (-inf, 1, inf), (-inf, inf, inf)],
        ],
        slope_points=[(0.0, 1, -inf, 0), (inf, 1, 0, -inf), (-1, 0.5, nan, None)],
        scale=betaln_scale,
        slope_scale=betaln_slope_scale,
        hard=pairs,
        costly=True,
    ),
}
