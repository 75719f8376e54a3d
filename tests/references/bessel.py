from math import inf

from mpmath import mp

from .reference import Reference, asymptotic_sum, either_sign


def hankel(order, a, of_slope=False):
    """The asymptotic series or its derivative, which converge far enough once a > mp.prec."""

    def ratio(k):
        above, below = (2 * k + 1, 2 * k - 1) if of_slope else (1, 1)
        return ((2 * k - 1) ** 2 - 4 * order**2) * above / (8 * k * below * a)

    return asymptotic_sum(ratio) / mp.sqrt(2 * mp.pi * a) / (-2 * a if of_slope else 1)


def scaled(order, x):
    if abs(x) > mp.prec:
        return mp.sign(x) ** order * hankel(order, abs(x))
    return (x / 2) ** order * mp.hyp0f1(order + 1, x * x / 4, force_series=True) * mp.exp(-abs(x))


def i0e_slope(x):
    if abs(x) > mp.prec:
        return mp.sign(x) * hankel(0, abs(x), of_slope=True)
    return scaled(1, x) - mp.sign(x) * scaled(0, x)


def i1e_slope(x):
    a = abs(x)
    return hankel(1, a, of_slope=True) if a > mp.prec else scaled(0, a) - scaled(1, a) * (1 + 1 / a)


def every_size(rng, count, info):
    """From near 0 to where one term of the asymptotic series is enough."""
    return [either_sign(rng, 2 ** rng.uniform(-4, rng.choice([5, 5, info.nmant + 6], count)))]


REFERENCES = {
    "i0e": Reference(
        lambda x: scaled(0, x),
        [i0e_slope],
        points=[(0.0, 1), (-0.0, 1), (inf, 0.0), (-inf, 0.0)],
        slope_points=[(0.0, 0), (-0.0, 0), (inf, 0), (-inf, 0)],
        hard=every_size,
        costly=True,
    ),
    "i1e": Reference(
        lambda x: scaled(1, x),
        [i1e_slope],
        points=[(0.0, 0.0), (-0.0, 0.0), (inf, 0.0), (-inf, -0.0)],
        slope_points=[(0.0, 0.5), (-0.0, 0.5), (inf, 0), (-inf, 0)],
        hard=every_size,
        costly=True,
    ),
}
