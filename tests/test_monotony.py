"""A monotone function never steps back between arguments that are STEP of their size apart."""

import functools

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import assert_nowhere
from .support.operands import every_value
from .support.table import FORWARD, each, named, ufunc_of

pytestmark = [pytest.mark.per_tier, pytest.mark.parametrize("char", "efd")]

STEP = 1e-4
OTHER_OPERANDS = [-3.3, 0.01, 30]
# Of operators that are not monotone throughout: the direction, and from where to where.
STRETCHES = [
    ("sin", 1, -1.5707, 1.5707),
    ("cos", -1, 0, 3.1415),
    ("tan", 1, -1.57, 1.57),
    ("cosh", 1, 0, np.inf),
    ("digamma", 1, 1e-30, np.inf),
    *((name, 1, 1.5, np.inf) for name in ("gamma", "gammaln")),
    *((name, -1, 1e-30, 1.4) for name in ("gamma", "gammaln")),
    ("i0e", -1, 0, np.inf),
    ("i1e", 1, -1.4, 1.4),
    ("i1e", -1, 1.7, np.inf),
    *((name, 1, -0.5, np.inf) for name in ("silu", "gelu", "gelu_tanh")),
    *((name, -1, -np.inf, -1.5) for name in ("silu", "gelu", "gelu_tanh")),
]


@functools.cache
def neighbours(char):
    """Pairs that are just far enough apart. Most lie where some function flattens out."""
    rng, count = np.random.default_rng(0), 20_000
    if char == "e":
        x = np.unique(every_value(char)[np.isfinite(every_value(char))]) + np.float16(0)
    else:
        sizes = [rng.uniform(0, end, count) for end in (2, 10, 20, 40, 110, 800)]
        sizes.append(2 ** rng.uniform(-20, np.finfo(char).maxexp - 1, count))
        x = np.concatenate([*sizes, *(-size for size in sizes)]).astype(char)
    least = x + STEP * np.maximum(1, np.abs(x, dtype=float))
    y = least.astype(char)
    return x, np.where(y < least, np.nextafter(y, np.inf), y)


def assert_monotone(function, direction, x, y):
    __tracebackhide__ = True
    first, second = function(x), function(y)
    assert_nowhere(direction * second < direction * first, [x, y], first=first, second=second)


@each(op for op in FORWARD if op.monotone)
def test_monotone_operators(op, char):
    count = len(op.operands)
    for position, direction in enumerate(op.monotone):
        for other in OTHER_OPERANDS[: 1 if count == 1 else None]:

            def function(x, position=position, other=other):
                return ufunc_of(op)(*(x if k == position else other for k in range(count)))

            assert_monotone(function, direction, *neighbours(char))


@pytest.mark.parametrize(("name", "direction", "low", "high"), STRETCHES)
def test_monotone_stretches(name, direction, low, high, char):
    x, y = neighbours(char)
    within = (x.astype(float) >= low) & (y.astype(float) <= high)
    assert_monotone(ufunc_of(*named(name)), direction, x[within], y[within])


@pytest.mark.parametrize("function", [uf.sigmoid, uf.tanh, uf.ndtr, uf.erf])
def test_differences_of_a_distribution_are_probabilities(function, char):
    assert np.diff(function(np.arange(-45, 45, 0.01).astype(char))).min() == 0


@pytest.mark.parametrize("exponent", [-2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3])
def test_powers_of_bases_near_one_across_the_short_ways(exponent, char):
    reach = min(40_000, int(0.5 / np.finfo(char).epsneg))
    x = (1 + np.arange(-reach, reach) * float(np.finfo(char).epsneg)).astype(char)
    step = STEP * max(1, abs(exponent))
    below, above = uf.power(x, exponent - step), uf.power(x, exponent + step)
    for at in uf.power(x, exponent), uf.power(x, np.full_like(x, exponent)):
        back = (np.sign(at - below) * (x - 1) < 0) | (np.sign(above - at) * (x - 1) < 0)
        assert_nowhere(back, [x], below=below, at=at, above=above)
