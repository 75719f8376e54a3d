"""What the generic tests leave open of the tails, quantiles, entropy terms and their kin."""

from math import inf

import numpy as np
import pytest
from scipy import special

import ufuncs as uf
from ufuncs import gradients

from .support.compare import DIVIDE, INVALID, OVERFLOW, assert_same, flags_of
from .support.operands import cross, everyday
from .support.table import each, loop_for, named, ufunc_of

QUANTILES = named("erfinv", "erfcinv", "ndtri")
OTHERS = named("erfcx", "log_ndtr", "xlog1py", "entr", "rel_entr", "exprel", "i0e", "i1e")


@pytest.mark.parametrize(
    ("function", "operands", "want"),
    [
        (uf.erfinv, [3e-25], 2.658680776358274e-25),
        (uf.ndtri, [1e-200], -30.20559417957964),
        (uf.log_ndtr, [5.75], -4.462172463857103e-09),
        (uf.log_ndtr, [-50.0], -1254.8313611394199),
        (uf.exprel, [712.0], 2.3184146982986436e306),
        (uf.rel_entr, [1e300, 1e-300], 1.3815510557964274e303),
        (uf.rel_entr, [3 + 2**-51, 3.0], 2**-51),
    ],
)
def test_where_the_plain_formula_fails(function, operands, want):
    assert_same(function(*operands), np.float64(want), ulp=4)


@each(QUANTILES + OTHERS)
@pytest.mark.parametrize("char", "fd")
def test_special_values_are_scipys(op, char):
    values = np.array([0.0, -0.0, 0.5, 1, -1, 2, -2, 3, inf, -inf, np.nan], char)
    operands = cross(op, [values] * len(op.operands))
    got, want = ufunc_of(op)(*operands), getattr(special, op.scipy)(*operands)
    exact = ~np.isfinite(want) | (want == 0)
    assert_same(got[exact], want[exact], [x[exact] for x in operands])
    np.testing.assert_allclose(got, want, rtol=16 * np.finfo(char).eps)


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize(
    ("function", "operands", "flag"),
    [
        (uf.erfinv, [-1], DIVIDE),
        (uf.erfcinv, [2], DIVIDE),
        (uf.ndtri, [0], DIVIDE),
        (gradients.ndtri_grad, [1, 1], DIVIDE),
        (uf.xlog1py, [1, -1], DIVIDE),
        (uf.entr, [-1], DIVIDE),
        (uf.rel_entr, [1, 0], DIVIDE),
        (uf.rel_entr, [-1, 1], DIVIDE),
        (uf.ndtri, [1.5], INVALID),
        (uf.erfcx, [-30], OVERFLOW),
        (uf.exprel, [800], OVERFLOW),
    ],
)
def test_each_failure_has_its_own_flag(function, operands, flag, char):
    assert flags_of(function, *np.array(operands, char)) == {flag}


@each(QUANTILES)
@pytest.mark.parametrize("char", "fd")
def test_the_three_passes_give_the_same_bits(op, char):
    """A neighbour in a tail brings the broad pass, and one outside the domain the careful one."""
    (x,) = everyday(op, loop_for(op, char), 512)
    tail = np.nextafter(np.ones((), char), 0) if op.name == "erfinv" else 1e-20
    for function in ufunc_of(op), lambda x: gradients.of(ufunc_of(op))[0](1, x):
        beside_tails = x.copy()
        beside_tails[::2] = tail
        broad = function(beside_tails)
        assert_same(broad[1::2], function(x)[1::2])
        beside_tails[::4] = 3
        kept = beside_tails != 3
        assert_same(function(beside_tails)[kept], broad[kept])


@each(QUANTILES)
@pytest.mark.parametrize("share", [0.03, 0.5, 1])
def test_a_long_run_with_tails_has_the_bits_of_its_elements(op, share):
    rng, function = np.random.default_rng(0), ufunc_of(op)
    x = np.where(rng.random(1500) < share, 10 ** rng.uniform(-15, -4, 1500), rng.random(1500))
    x[1000::50] = [0, 1, np.nan, 3, 5e-324] * 2
    x = 1 - x if op.name == "erfinv" else x
    want = np.array([function(element) for element in x])
    assert_same(function(x, out=x), want)


@pytest.mark.once
@each(QUANTILES + OTHERS)
def test_fused_under_both_names(op):
    operands = everyday(op, loop_for(op, "d"), 40)

    def doubled(f):
        return uf.fuse((lambda x: 2 * f(x)) if f.nin == 1 else (lambda x, y: 2 * f(x, y)))

    for function in ufunc_of(op), getattr(special, op.scipy):
        assert_same(doubled(function)(*operands), 2 * ufunc_of(op)(*operands))


def second(function, x):
    return gradients.of(gradients.of(function)[0])[1](1.0, 1.0, x)


@pytest.mark.once
@pytest.mark.parametrize(
    ("function", "x", "want"),
    [
        (uf.exprel, 0.0, 1 / 3),
        (uf.exprel, 712.0, 2.3119114440911164e306),
        (uf.exprel, -inf, 0),
        (uf.i1e, 0.0, 0),
        (uf.i1e, 1e-300, -1),
        (uf.i1e, inf, 0),
        (uf.i0e, -inf, 0),
        (uf.erfcx, inf, 0),
        (uf.log_ndtr, -inf, -1),
        (uf.log_ndtr, inf, 0),
        (uf.ndtri, 0.5, 0),
        (uf.ndtri, 1e-150, -3.8168878291343574e298),
    ],
)
def test_second_derivatives_at_the_edges(function, x, want):
    assert second(function, x) == pytest.approx(want, rel=1e-14, abs=0)
    assert not flags_of(lambda x: second(function, x), x)
