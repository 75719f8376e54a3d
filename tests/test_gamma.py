"""What the table-driven tests do not reach in the gamma family."""

import itertools
import math

import numpy as np
import pytest
from mpmath import mp
from scipy import special

import ufuncs as uf
from ufuncs import gradients

from .references.gamma import betaln, polygamma
from .support.compare import DIVIDE, OVERFLOW, assert_same, flags_of
from .support.exact import PRECISION, assert_accurate
from .support.table import each, named, ufunc_of

pytestmark = pytest.mark.per_tier

SPECIAL = [0.0, -0.0, -1.0, -2.0, -3.0, 1.0, 2.0, 0.5, -0.5, -1.5, np.inf, -np.inf, np.nan]


def test_values_that_are_often_wrong():
    assert_same(
        uf.gammaln([1 + 2**-20, -4 + 2**-40]), [-5.504750066148867e-07, 24.547833392051235], ulp=4
    )
    assert_same(uf.digamma([0.0, -0.0]), [-np.inf, np.inf])
    assert_same(gradients.digamma_grad(1.0, -25.5), np.float64(9.831147601489777), ulp=4)


@pytest.mark.parametrize(("char", "count"), [("e", 8), ("f", 14), ("d", 23)])
def test_factorials_are_exact(char, count):
    want = [math.factorial(n) for n in range(count)]
    x = np.arange(1, count + 1, dtype=char)
    assert uf.gamma(x).tolist() == want
    assert uf.gamma(np.column_stack([x, x - 20.5]))[:, 0].tolist() == want


@each(named("gamma", "gammaln", "digamma", "polygamma", "betaln"))
@pytest.mark.parametrize("char", "fd")
def test_special_values_are_scipys(op, char):
    columns = [SPECIAL] * len(op.operands)
    if op.name == "polygamma":
        columns[0] = [0, 1, 2, 3, 6, 7, -1, 1.5, np.nan]
    operands = np.array(list(itertools.product(*columns))).T
    got, want = ufunc_of(op)(*operands.astype(char)), getattr(special, op.name)(*operands)
    limits = ~np.isfinite(want) | ~np.isfinite(got) | np.isinf(operands[-1])
    assert_same(got[limits], want[limits].astype(char), list(operands[:, limits]))


@pytest.mark.parametrize("char", "efd")
def test_a_pole_divides_and_a_large_result_overflows(char):
    zero, pole, largest = np.array([[0], [-2], [np.finfo(char).max]], char)
    for function in uf.gamma, uf.gammaln, uf.digamma:
        assert flags_of(function, zero) == {DIVIDE}
    assert flags_of(uf.gammaln, pole) == flags_of(uf.betaln, pole, 0.5) == {DIVIDE}
    assert flags_of(uf.polygamma, 1, pole) == flags_of(uf.polygamma, 2, pole) == {DIVIDE}
    assert flags_of(uf.gamma, largest) == flags_of(uf.gammaln, largest) == {OVERFLOW}


@pytest.mark.parametrize("char", "fd")
def test_polygamma_of_high_orders(char):
    """Both n! and x**n overflow by far."""
    n = np.repeat([100, 171, 1001, 100_000], 5)
    x = (n / math.e * np.exp(np.tile([-70, -9, 0, 13, 60], 4) / n)).astype(char)
    with mp.workprec(80):
        want = [
            (-1) ** (k + 1)
            * mp.factorial(k)
            * mp.fsum((mp.mpf(at) + j) ** -(k + 1) for j in range(60))
            for k, at in zip(n.tolist(), x.tolist(), strict=True)
        ]
    assert_same(uf.polygamma(n.astype(char), x), np.array(want, float).astype(char), [n, x], ulp=16)


def test_polygamma_is_finite_where_only_its_terms_overflow():
    n, x = np.float32([[28, 40, 40], [-0.5134591, -10.5, -30.5]])
    with mp.workprec(400):  # the terms cancel to 1e-74 of their size
        want = [polygamma(*map(mp.mpf, row)) for row in zip(n.tolist(), x.tolist(), strict=True)]
    assert_same(uf.polygamma(n, x), np.array(want, float).astype("f"), [n, x], ulp=16)


@pytest.mark.parametrize("char", "fd")
@pytest.mark.parametrize("n", range(7))
def test_a_scalar_order_gives_the_bits_of_mixed_ones(n, char):
    x = np.concatenate([np.linspace(0.1, 9, 50), np.linspace(-9.3, 9, 50), SPECIAL]).astype(char)
    orders = np.tile(np.arange(7, dtype=char), (x.size, 1))
    assert_same(uf.polygamma(n, x), uf.polygamma(orders, x[:, None])[:, n], [x])


@pytest.mark.parametrize("char", "fd")
@each(named("betaln", "betaln_grad_x1"))
def test_betaln_where_one_operand_dwarfs_the_other(op, char):
    pairs = itertools.permutations([1e-30, 1e-6, 1.0, 7.5, 1e6, 1e30, -0.25], 2)
    operands = list(np.array(list(pairs), char).T)
    assert_accurate(op, [np.ones_like(operands[0])] * bool(op.primal) + operands)


@pytest.mark.once
@pytest.mark.parametrize(
    "point", [(1.7, 3e-9), (1.1e6, 0.41), (1e-5, 1e-9), (45.2, 1.4), (45.2, 1.5), (-2.3, 1e-7)]
)
def test_second_derivative_of_betaln_keeps_its_digits(point):
    with mp.workprec(PRECISION):
        a, b = map(mp.mpf, point)
        want = float(mp.psi(1, a) - mp.psi(1, a + b))
    got = gradients.of(gradients.betaln_grad_x1)[1](1.0, 1.0, *point)
    assert got == pytest.approx(want, rel=1e-13, abs=0)


@pytest.mark.once
def test_the_references_short_cuts_agree_with_mpmath():
    with mp.workprec(PRECISION):
        for n, x in itertools.product([0, 1, 4, 30], map(mp.mpf, [0.01, 3.3, 1e5, -7.2])):
            assert mp.almosteq(polygamma(n, x), mp.psi(n, x), 1e-45, 0)
        a, b = mp.mpf(2.5), mp.mpf(2) ** 75
        assert mp.almosteq(betaln(a, b), mp.log(mp.beta(a, b)), 1e-25, 0)


@pytest.mark.once
def test_a_fused_likelihood_in_scipys_names():
    def likelihood(r, y):
        return special.gammaln(y + r) - special.gammaln(r) + special.psi(r) * special.betaln(r, y)

    r, y = np.linspace(0.3, 30, 40), np.arange(1.0, 41)
    fused = uf.fuse(likelihood)
    ours = uf.gammaln(y + r) - uf.gammaln(r) + uf.digamma(r) * uf.betaln(r, y)
    assert_same(fused(r, y), ours)
    slope = special.psi(y + r) - special.psi(r)
    want = slope + special.polygamma(1, r) * special.betaln(r, y) - special.psi(r) * slope
    np.testing.assert_allclose(gradients.vjp(fused, 1.0, r, y)[0], want, rtol=1e-11)


@pytest.mark.once
def test_scipys_polygamma_has_gradients_but_cannot_be_traced():
    x = np.array([0.5, 2.0])
    assert_same(gradients.vjp(special.polygamma, 1.0, 2, x)[1], uf.polygamma(3, x))
    with pytest.raises(TypeError, match=r"use ufuncs\.polygamma"):
        uf.fuse(lambda x: special.polygamma(1, x))
    assert_same(uf.fuse(lambda x: uf.polygamma(1, x))(x), uf.polygamma(1, x))
