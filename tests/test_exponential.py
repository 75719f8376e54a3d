"""What the table-driven tests do not reach in the exponentials, logarithms, powers and roots."""

import numpy as np
import pytest
from scipy.special import logsumexp

import ufuncs as uf
from ufuncs import gradients

from .support.compare import assert_same, flags_of
from .support.exact import assert_accurate
from .support.operands import mixed, ordinary, specials, whole_domain
from .support.table import each, loop_for, named, ufunc_of

POWERS = named("power", "power_grad_x1", "power_grad_x2")
# Those with a kernel of their own, then whole, fractional and extreme ones.
EXPONENTS = [0, 1, 2, 3, -1, -2, 0.5, 1.5, -0.5, 4, 5, -3, 6, 0.25, 2.2, 1e-30, 1e30]
floats = pytest.mark.parametrize("char", "fd")


@floats
def test_whole_powers_are_exact(char):
    limit = 2 ** (np.finfo(char).nmant + 1)
    pairs = [(b, n) for b in range(-300, 300) for n in range(54) if abs(b) ** n <= limit]
    assert_same(uf.power(*np.array(pairs, char).T), np.array([b**n for b, n in pairs], char))


@floats
def test_powers_of_two_are_exact(char):
    info = np.finfo(char)
    exponents = np.arange(info.minexp - info.nmant, info.maxexp)
    powers, n = np.ldexp(np.ones(1, char), exponents), exponents.astype(char)
    assert_same(uf.exp2(n), powers)
    assert_same(uf.power(2.0, n), powers)
    assert_same(uf.log2(powers), n)
    assert_same(uf.rsqrt(powers[n % 2 == 0]), 1 / np.sqrt(powers[n % 2 == 0]))


@pytest.mark.parametrize(("char", "limit"), [("f", 38), ("d", 308)])
def test_log10_of_a_power_of_ten_is_whole(char, limit):
    n = range(1 - limit, limit + 1)
    assert_same(uf.log10(np.array([f"1e{k}" for k in n], char)), np.array(n, char))


@pytest.mark.parametrize(("char", "limit"), [("f", 256), ("d", 208_000)])
@pytest.mark.parametrize("scale", [1, -(2.0**-45), 2.0**30])
def test_cbrt_of_a_cube_is_exact(char, limit, scale):
    roots = np.arange(limit, dtype=char) * scale
    assert_same(uf.cbrt(roots * roots * roots), roots)


@floats
def test_short_powers_have_the_bits_of_the_basic_operations(char):
    (op,) = named("power")
    x = whole_domain(op, loop_for(op, char), 3000)[0]
    for exponent, want in [(2, x * x), (0.5, np.sqrt(x)), (-1, 1 / x), (1, x)]:
        assert_same(uf.power(x, exponent), want, [x])


@each(POWERS)
@floats
def test_power_with_a_scalar_has_the_bits_and_flags_of_an_array(op, char):
    ufunc = ufunc_of(op)
    *g, x, y = mixed(op, loop_for(op, char), 600)
    for value in [*np.array([*EXPONENTS, 10], char), *specials(char)]:
        full = np.full_like(x, value)
        for scalars, arrays in [((x, value), (x, full)), ((value, y), (full, y))]:
            assert_same(ufunc(*g, *scalars), ufunc(*g, *arrays), arrays)
            assert flags_of(ufunc, *g, *scalars) == flags_of(ufunc, *g, *arrays), value


@floats
def test_power_with_mixed_exponents_has_the_bits_and_flags_of_each_alone(char):
    """Small whole exponents, and bases of zero or less, have a pass of their own."""
    rng = np.random.default_rng(0)
    for exponents in ([0, 1, 2, 3, 4, 7], [0, -0.0, 5, np.inf], [0, 2.2], [3, -3], EXPONENTS):
        for bases in ([], [0, -0.0], [-1.7, -1], specials(char)):
            x = rng.choice([*rng.uniform(0.1, 9, 30), *bases], 500).astype(char)
            y = rng.choice(exponents, 500).astype(char)
            want, flags = np.empty_like(x), set()
            for value in np.unique(y):
                flags |= flags_of(uf.power, x, value, out=want, where=y == value)
            assert_same(uf.power(x, y), want, [x, y])
            assert_same(want, np.power(x, y), [x, y], ulp=4)
            assert flags_of(uf.power, x, y) == flags


@each(POWERS[:2])
@floats
@pytest.mark.parametrize("exponent", [y for y in EXPONENTS if y])
def test_power_is_accurate_at_common_exponents(op, char, exponent):
    *g, x, y = whole_domain(op, loop_for(op, char), 200)
    assert_accurate(op, ordinary([*g, x, np.full_like(y, exponent)]))


@pytest.mark.parametrize(
    ("x", "y", "want"),
    [(1e-320, 1e-30, 1e-30 / 1e-320), (2.0, -1080.0, -1080 * 2.0**-1000 * 2.0**-81)],
)
def test_slope_of_power_survives_a_power_out_of_range(x, y, want):
    np.testing.assert_array_max_ulp(gradients.power_grad_x1(1.0, x, y), want, 4)


@floats
@pytest.mark.parametrize("count", [1, 2, 37, 1000, 300_001])
def test_logaddexp_reduce_does_not_drift(char, count):
    x = np.random.default_rng(0).uniform(5, 9, count).astype(char)
    x[1::7] = -np.inf
    np.testing.assert_array_max_ulp(
        uf.logaddexp.reduce(x), logsumexp(x.astype("g")).astype(char), 4
    )


@floats
def test_logaddexp_reduce_of_nothing_and_of_infinities(char):
    for values, want in [([], -np.inf), ([-np.inf] * 99, -np.inf), ([0, np.inf] * 99, np.inf)]:
        assert uf.logaddexp.reduce(np.array(values, char)) == want
        assert not flags_of(uf.logaddexp.reduce, np.array(values, char))
