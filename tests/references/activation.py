from math import inf, nan

import numpy as np
from mpmath import mp

from .reference import Reference
from .special import held, ndtr, normal_density, under_the_bell

LN2 = float(mp.ln2)


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


def softplus(x):
    return mp.log1p(mp.exp(x)) if x < 1e4 else x


def tanh_gate(x):
    """(1 + tanh(y)) / 2 and its slope, in a form that does not cancel."""
    x, factor, cubic = held(x), mp.sqrt(2 / mp.pi), mp.mpf("0.044715")
    y = factor * (x + cubic * x**3)
    return mp.exp(y) * mp.sech(y) / 2, factor * (1 + 3 * cubic * x**2) * mp.sech(y) ** 2 / 2


def gated(gate, root, hard, ill_conditioned=False):
    """x times a gate, given as x -> (value, slope). The product's slope vanishes near `root`."""

    def value(x):
        return x * gate(x)[0]

    def slope(x):
        opening, rise = gate(x)
        return opening + x * rise

    def slope_scale(x):
        opening, rise = gate(x)
        cancelling = max(opening, -x * rise) if abs(x - root) < 0.75 else 0
        in_tail = ill_conditioned and -100 < x < root
        return max(cancelling, abs(x * mp.diff(slope, x)) if in_tail else 0)

    return Reference(
        value,
        [slope],
        points=[(0.0, 0.0), (-0.0, -0.0), (inf, inf), (-inf, -0.0)],
        slope_points=[(0.0, 0.5), (-0.0, 0.5), (inf, 1), (-inf, 0), (nan, nan)],
        scale=(lambda x: abs(x * slope(x)) if x < root else 0) if ill_conditioned else None,
        slope_scale=slope_scale,
        hard=hard,
    )


def left_of_zero(rng, count, info):
    return [-(2 ** rng.uniform(-2, 5, count))]


REFERENCES = {
    "sigmoid": Reference(
        sigmoid,
        [lambda x: sigmoid(x) * sigmoid(-x)],
        points=[(0.0, 0.5), (-0.0, 0.5), (inf, 1), (-inf, 0.0)],
        slope_points=[(0, 0.25), (inf, 0), (-inf, 0)],
    ),
    "relu": Reference(
        lambda x: max(x, 0),
        [lambda x: int(x > 0)],
        slope_points=[(0.0, 0), (-0.0, 0), (inf, 1), (-inf, 0), (nan, nan)],
        model=lambda x: np.where(x <= 0, np.zeros_like(x), x),
        selects=True,
    ),
    "softplus": Reference(
        softplus,
        [sigmoid],
        points=[(0.0, LN2), (-0.0, LN2), (inf, inf), (-inf, 0.0)],
        slope_points=[(0.0, 0.5), (-0.0, 0.5), (inf, 1), (-inf, 0), (nan, nan)],
    ),
    "log_sigmoid": Reference(
        lambda x: -softplus(-x),
        [lambda x: sigmoid(-x)],
        points=[(0.0, -LN2), (-0.0, -LN2), (inf, -0.0), (-inf, -inf)],
        slope_points=[(0.0, 0.5), (-0.0, 0.5), (inf, 0), (-inf, 1), (nan, nan)],
    ),
    "silu": gated(lambda x: (sigmoid(x), sigmoid(x) * sigmoid(-x)), -1.28, left_of_zero),
    "gelu": gated(lambda x: (ndtr(x), normal_density(x)), -0.75, under_the_bell(0.5)),
    "gelu_tanh": gated(tanh_gate, -0.75, left_of_zero, ill_conditioned=True),
}
